// What load forwarding and hoisting must not assume.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

union bits { float f; unsigned u; unsigned short halves[2]; };
int counter, limit = 10;
extern int same __attribute__((alias("counter")));
static jmp_buf back;

OPAQUE int through_two_pointers(int *a, int *b) { *a = 1; *b = 2; return *a; }
OPAQUE int through_bytes(int *a, char *b) { *a = 1; b[1] = 1; return *a; }
OPAQUE unsigned through_a_union(union bits *a, union bits *b, int i) { a->f = 1; b->halves[i] = 2; return a->u; }
struct __attribute__((may_alias)) halves { short part[2]; };
OPAQUE int through_may_alias(int *a, struct halves *b) { *a = 1; b->part[1] = 2; return *a; }
OPAQUE int through_an_alias(void) { counter = 1; same = 2; return counter; }
OPAQUE int with_a_moving_limit(int *p) { int n = 0; for (; n < limit; n++) *p -= 1; return n; }
OPAQUE int never_dereferenced(int *p, int n, int d) { int s = 0; while (n--) if (p) s += *p + 7 / d; return s; }
OPAQUE int shortening(char *s) { int i = 0; for (; i < strlen(s); i++) s[3] = 0; return i; }
OPAQUE int spaces(char *s) { int n = 0; for (int i = 0; i < strlen(s); i++) n += s[i] == ' '; return n; }
OPAQUE double larger(double a, double b) { return a > b ? a : b; }
OPAQUE double smaller(double a, double b) { return a < b ? a : b; }
OPAQUE void leave(void) { longjmp(back, 1); }

int main(void) {
    int x;
    union bits u;
    printf("%d %d", through_two_pointers(&x, &x), through_bytes(&x, (char *)&x));
    printf(" %x %d", through_a_union(&u, &u, 0), through_an_alias());
    printf(" %d %d", with_a_moving_limit(&limit), never_dereferenced(0, 3, 0));
    char text[] = "a b c d";
    printf(" %d", spaces(text));
    printf(" %d", shortening(text));
    double nan = __builtin_nan("");
    printf(" %g %g %g %g %g", larger(1, 2), larger(nan, 1), larger(1, nan), smaller(1, 2), smaller(0.0, -0.0));
    double d = -2;
    unsigned long raw;
    memcpy(&raw, &d, sizeof raw);
    volatile int step = 1;
    if (!setjmp(back)) {
        step = 2;
        leave();
    }
    printf(" %lx %d\n", raw, step);
    printf("%x\n", through_may_alias(&x, (struct halves *)&x));
}
