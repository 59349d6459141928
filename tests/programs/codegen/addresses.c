// Constants that move out of an index and into an address.
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

char digits[] = "0123";

__attribute__((noinline)) char at(uintptr_t base, long index) { return *(char *)(base + index); }

int main(int argc, char **argv) {
    int key = INT_MIN + argc;
    volatile uintptr_t biased = (uintptr_t)digits - 10000000;
    printf("%c %c", digits[key - INT_MIN], at((uintptr_t)digits - 10000000, 10000002));
    printf(" %c %d\n", at(biased, 10000003), biased == (uintptr_t)digits - 10000000);
}
