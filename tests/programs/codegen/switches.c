#include <limits.h>
#include <stdio.h>

static int dense(int x) {
    int result = 0;
    switch (x) {
    case 1: result += 1;
    case 2: result += 2; break;
    case 3: case 4: return 34;
    default: result = -1;
    case 7: result += 70; break;
    case 9 ... 12: result = x; break;
    }
    return result;
}

static int sparse(long x) {
    switch (x) {
    case LONG_MIN: return 1;
    case -1000: return 2;
    case -2: return 3;
    case -1: return 4;
    case 0: return 5;
    case 1: return 6;
    case 1L << 32: return 7;
    case LONG_MAX: return 8;
    }
    return 0;
}

static int across_the_sign_bit(unsigned x) {
    switch (x) {
    case 0x7ffffffe ... 0x80000001: return 1;
    case UINT_MAX: return 2;
    case 0: return 3;
    }
    return 0;
}

static int duff(int count) {
    int total = 0, rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { total += 1000;
    case 3: total += 100;
    case 2: total += 10;
    case 1: total += 1;
            } while (--rounds > 0);
    }
    return total;
}

static int interpret(const char *code) {
    static void *handlers[] = {&&stop, &&twice, &&swap, &&add};
    int a = 1, b = 2;
    goto *handlers[*code++ - '0'];
twice: a *= 2; goto *handlers[*code++ - '0'];
swap: { int old = a; a = b; b = old; } goto *handlers[*code++ - '0'];
add: a += b; goto *handlers[*code++ - '0'];
stop: return 100 * a + b;
}

int main(void) {
    for (int x = -1; x < 14; x++)
        printf("%d ", dense(x));
    long longs[] = {LONG_MIN, LONG_MIN + 1, -1000, -3, -2, -1, 0, 1, 2, 1L << 32, (1L << 32) + 1, LONG_MAX};
    for (int i = 0; i < 12; i++)
        printf("%d", sparse(longs[i]));
    unsigned near[] = {0, 0x7ffffffd, 0x7ffffffe, 0x80000000, 0x80000001, 0x80000002, UINT_MAX};
    for (int i = 0; i < 7; i++)
        printf(" %d", across_the_sign_bit(near[i]));
    printf("\n%d %d %d %d\n", duff(1), duff(4), duff(7), interpret("1323120"));
}
