// Each division by a constant is compared with the same division by a variable.
#include <limits.h>
#include <stdio.h>

static unsigned long seed = 1;
static int checks, failures;

static unsigned long sample(int round) {
    static const unsigned long edges[] = {0, 1, -1, 2, -2, INT_MAX, INT_MIN, UINT_MAX, LONG_MAX, LONG_MIN + 1};
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return round < 10 ? edges[round] : (unsigned long)((long)seed >> (seed >> 20 & 63));
}

#define CHECK(type, divisor)                                                                                           \
    for (int round = 0; round < 200; round++) {                                                                        \
        volatile type unknown = divisor;                                                                               \
        type x = sample(round);                                                                                        \
        checks++;                                                                                                      \
        if (x / (type)(divisor) != x / unknown || x % (type)(divisor) != x % unknown ||                                \
            (x % (type)(divisor) == 0) != (x % unknown == 0))                                                          \
            failures += printf("%s %ld / %s\n", #type, (long)x, #divisor) > 0;                                         \
    }
#define ALL(divisor) CHECK(int, divisor) CHECK(unsigned, divisor) CHECK(long, divisor) CHECK(unsigned long, divisor)

int main(void) {
    ALL(1) ALL(2) ALL(3) ALL(7) ALL(8) ALL(10) ALL(19) ALL(641) ALL(1000000007) ALL(INT_MAX) ALL(INT_MIN) ALL(-2) ALL(-7)
    CHECK(long, LONG_MAX) CHECK(long, LONG_MIN) CHECK(long, 1L << 40) CHECK(unsigned long, 10000000000000000000u)
    printf("%d checks, %d failures\n", checks, failures);
}
