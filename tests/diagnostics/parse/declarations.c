int twice = 1;
int twice = 2; // error: redefinition of 'twice' // note: it was first defined here
int f(int);
long f(int); // error: conflicting types for 'f' // note: the earlier declaration
int g(void) { return 0; }
int g(void) { return 1; } // error: redefinition of 'g'
static int g(void); // error: static declaration of 'g' follows a non-static one
typedef int twice; // error: which is already a variable
struct s { int a; char a; }; // error: already has a member named 'a'
struct s { int b; }; // error: redefinition of 'struct s'
union s *other; // error: 's' is the tag of 'struct s'
struct list { struct list next; }; // error: incomplete type 'struct list' // note: can only point to its own type
struct bits { int wide : 33; }; // error: must be from 1 to 32, not 33
struct flexible { int data[]; int after; }; // error: must be the last member
int negative[-1]; // error: cannot be negative
const int n = 3;
int global[n]; // error: must be constant // note: use '#define' or an enum
int copy = twice; // error: but 'twice' is a variable
int called = g(); // error: but this calls a function
int indexed[2] = {[2] = 1}; // error: index 2 is outside 'int[2]'
int extra[1] = {1, 2}; // warning: too many initializers
char tight[2] = "abc"; // warning: this string has 3 characters
long short mixed; // error: 'short' does not go with
_Static_assert(sizeof(int) == 2, "16 bits"); // error: static assertion failed: 16 bits
int; // warning: does not declare anything
int falls(int x) { switch (x) { case 1: x++; __attribute__((fallthrough)); default: return x; } }
