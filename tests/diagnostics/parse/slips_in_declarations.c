int printf(const char *, ...);
int scanf(const char *, ...);
int square(int);

#define SIZE 10;
#define LIMIT = 10

int add(int a, b) { return a + b; } // error: unknown type name 'b' // note: a type of its own
int subtract(int a; int b) { return a - b; } // error: expected ')' // note: separated by ','
void swap(int &a, int &b) {} // error: expected ')' // note: no references
typedef struct { Node *next; } Node; // error: unknown type name 'Node' // note: 'struct Node'
int table[SIZE]; // error: expected ']' // note: ends in a ';'
int most = LIMIT; // error: expected an expression // note: has no '='

void calls(int x, Node *node) {
    square(int x); // error: expected an expression // note: without their types
    int square(3); // error: expected a parameter's type // note: to call it
    printf("%d" x); // error: expected ')' // note: is a ','
    scanf("%d" &x); // error: invalid operands // note: is a ','
    square(x)); // error: expected ';' // note: no '(' to close
    x = square; // warning: integer from a pointer // note: to call the function
    int my total = 0; // error: expected ';' // note: no space
    int first = 1,
    int second = 2; // error: expected a name // note: be a ';'
}

int bare(void) // error: expected '{' to begin the body of 'bare'
    int x = 1;
    printf("%d", x);
    return x;
}

int ends_early(int x) {
    if (x)
        x++;
    }
    printf("%d", x); // error: must be inside a function // note: '}' too many
    x = 2;
    return x;
}

int total;
total = 5; // warning: defaults to 'int' // note: an assignment must be inside a function
LICENSE("MIT"); // error: must be inside a function // note: macro

int unclosed(int x) {
    while (x) {
        x--;
    return x;
}

int last(void) { return 0; } // error: a '}' is missing above // note: by the indentation
