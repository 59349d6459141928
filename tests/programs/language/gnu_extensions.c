#include <stdio.h>

#define MAX(a, b) ({ __auto_type x = (a); typeof(b) y = (b); x > y ? x : y; })
#define FIND(n) ({ __label__ found; int i = 0; for (;; i++) if (i * i >= (n)) goto found; found: i; })

union number { int whole; double real; };
typedef union { int *ints; long *longs; } either __attribute__((transparent_union));

static int first(either pointer) { return *pointer.ints; }
static void leaving(int *which) { printf("leaving %d\n", *which); }
static int answer(void) { return 42; }
int other_name(void) __attribute__((alias("answer")));
int renamed(void) asm("other_name");
extern int absent __attribute__((weak));
__attribute__((constructor)) static void early(void) { puts("before main"); }

static int interpret(const char *program) {
    static void *const operations[] = {&&add, &&twice, &&stop};
    static const int distances[] = {0, &&twice - &&add, &&stop - &&add};
    int value = 0;
add:
    value++;
    goto *operations[*program++ - '0'];
twice:
    value *= 2;
    goto *(&&add + distances[*program++ - '0']);
stop:
    return value;
}

int main(void) {
    int n = 3;
    long wide = 9;
    printf("%d %d %d\n", MAX(n++, 2), FIND(50), FIND(4));
    printf("%d", n++ ?: 7);
    printf(" %d %d\n", n, 0 ?: 7);
    printf("%g %d %d\n", ((union number)2.5).real, first(&n), first(&wide));
    printf("%d %d %d %d\n", interpret("01102"), other_name(), renamed(), &absent == 0);
    printf("%s %s\n", (char *)((void *)"void" + 1), __func__);
    for (int i = 0; i < 2; i++) {
        int guard __attribute__((cleanup(leaving))) = i;
        switch (i * 'q') {
        case 'a' ... 'z':
            puts("letter");
            continue;
        }
    }
    unsigned __int128 big = (unsigned __int128)0xffffffffffffffff * wide;
    printf("%lx %lx\n", (long)(big >> 64), (long)(big / 7));
    asm("addl %[step], %0" : "+r"(n) : [step] "i"(2 * 5));
    printf("%d\n", n);
    return 0;
}
