struct point { int x : 4, y; };
void nothing(void);
int add(int a, int b);

void mistakes(struct point p, int *q, double d, const char *text) {
    const int fixed = 1;
    char name[8];
    register int fast = 0;
    fixed = 2; // error: cannot change 'fixed', which is read-only // note: declared const here
    *text = 0; // error: cannot change a read-only location
    name = "Ann"; // error: cannot change a whole array // note: strcpy
    1 = *q; // error: not an lvalue
    d = d % 2; // error: invalid operands to '%': 'double' and 'int' // note: fmod
    d = q; // error: expected 'double', but got 'int *'
    d = nothing(); // error: it returns nothing
    add(1); // error: too few arguments to 'add': it takes 2, but got 1
    add(1, 2, 3); // error: too many arguments to 'add'
    add(p, 1); // error: argument 1 of 'add' has incompatible types
    d(1); // error: 'd' is 'double', not a function
    q = &p.x; // error: address of bit-field 'x'
    q = &fast; // error: address of register variable
    if (p) // error: a condition must be a number or a pointer
        q[d] = 1; // error: an array index must be an integer
    d = (double)q; // error: cannot cast 'int *' to 'double'
    d = _Generic(d, int: 1); // error: no choice for 'double'
}
