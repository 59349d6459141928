/* Accesses of every size at every offset, checked against a copy that is only ever touched by the byte. */
#include <stdio.h>
#include <string.h>

typedef unsigned short __attribute__((may_alias, aligned(1))) u16;
typedef unsigned __attribute__((may_alias, aligned(1))) u32;
typedef unsigned long __attribute__((may_alias, aligned(1))) u64;

static unsigned char memory[24], bytes[24];

static __attribute__((noinline)) void store(int at, int size, unsigned long value)
{
    if (size == 1)
        memory[at] = value;
    else if (size == 2)
        *(u16 *)(memory + at) = value;
    else if (size == 4)
        *(u32 *)(memory + at) = value;
    else
        *(u64 *)(memory + at) = value;
    for (int i = 0; i < size; i++, value >>= 8)
        bytes[at + i] = value;
}

static __attribute__((noinline)) int agrees(int at, int size)
{
    unsigned char *p = memory + at;
    unsigned long expected = 0;
    for (int i = size; i--;)
        expected = (expected << 8) + bytes[at + i];
    return expected == (size == 1 ? *p : size == 2 ? *(u16 *)p : size == 4 ? *(u32 *)p : *(u64 *)p);
}

struct mixed {
    char c;
    short s;
    float f;
    long double x;
    double d;
};

static __attribute__((noinline)) struct mixed pass(struct mixed value, int change)
{
    value.s += change;
    return value;
}

int main(void)
{
    unsigned long value = 0x0123456789abcdef;
    int checked = 0, wrong = 0;
    for (int stored = 1; stored <= 8; stored += stored)
        for (int loaded = 1; loaded <= 8; loaded += loaded)
            for (int at = 1; at < 16; at++) {
                store(8, stored, value += 0x1357acf1e9db2468);
                store(8 - stored, stored, ~value);
                wrong += !agrees(at, loaded) + !agrees(8, stored) + !agrees(8 - stored, stored);
                checked++;
            }
    printf("%d checked, %d wrong, %d\n", checked, wrong, memcmp(memory, bytes, sizeof memory));

    /* Floats may be moved, though not computed with. */
    struct mixed first = {-1, -2, 1.5f, 2.5L, 3.5}, second = pass(first, 5);
    unsigned long mantissa, bits;
    memcpy(&mantissa, &second.x, 8);
    memcpy(&bits, &second.d, 8);
    printf("%d %d %d %lx %lx\n", second.c, first.s, second.s, mantissa, bits);
}
