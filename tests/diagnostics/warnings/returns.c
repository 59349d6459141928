#include <assert.h>
#include <stdlib.h>
enum side { LEFT, RIGHT };
struct pair { int values[2]; };
void fatal(const char *);
static void die(void) { exit(1); }

int sign(int x) {
    if (x > 0)
        return 1;
    else if (x < 0)
        return -1;
} // warning@1: control reaches the end of non-void function 'sign'

int search(int *a) {
    while (1)
        if (*a++)
            break;
} // warning: [-Wreturn-type]

int factorial(int n) {
    if (n < 2)
        return 1;
    factorial(n - 1);
} // warning: [-Wreturn-type]

int forever(void) { for (;;) {} }
int exits(void) { abort(); }
int exits_through_another(int x) { if (x) return x; else die(); }
int may_exit(void) { fatal("no"); }
int asserts(void) { assert(!"unreachable"); }
int asserts_zero(void) { assert(0); }
int covered(enum side side) { switch (side) { case LEFT: return 1; case RIGHT: return 2; } }
int once(void) { do { return 1; } while (0); }
int main(void) {}

char *name(void) {
    char buffer[8] = "";
    return buffer; // warning: returns the address of local variable 'buffer' // note: make it static
}

int *member(struct pair pair) { return &pair.values[1]; } // warning: [-Wreturn-local-addr]
int *literal(void) { return (int[]){1}; } // warning: a compound literal

int *through_a_pointer(int x) {
    int *p = &x;
    return p; // warning: local variable 'x'
}

int *lasting(struct pair *pair, int which) {
    static int kept;
    int *pointers[] = {&kept}, *p = &which;
    p = &kept;
    if (which)
        return pair->values + 1;
    return *p ? pointers[0] : p;
}
