/* Every operation, on numbers at the edges of limbs and of types. Each line is a digest of one operation's results. */
#include <stdio.h>

static volatile long numbers[] = {0, 1, -1, 7, 0xffffff, 0x1000000, -0x7fffffff, 0xfffffffffffL + 0xf00000000000,
                                  0x123456789abcdef, -0x7fffffffffffff35};

#define CHECK(type, condition, expression) \
    { \
        unsigned long digest = 0; \
        for (int i = 0; i < 10; i++) \
            for (int j = 0; j < 10; j++) { \
                type a = numbers[i], b = numbers[j]; \
                if (condition) \
                    digest += digest + digest + (expression); \
            } \
        printf("%s %s: %lx\n", #type, #expression, digest); \
    }

#define CHECK_ALL(type, wrapping) \
    CHECK(type, 1, (type)((wrapping)a + b)) \
    CHECK(type, 1, (type)((wrapping)a - b)) \
    CHECK(type, 1, (type)((wrapping)a * b)) \
    CHECK(type, b, a / b) \
    CHECK(type, b, a % b) \
    CHECK(type, 1, (a & b) + 0UL + (a ^ ~b) - (a | b)) \
    CHECK(type, 1, (a < b) + 2 * (a >= -b) + 4 * (a == b) + 8 * (a > 0xffffff)) \
    CHECK(type, 1, (type)((wrapping)a << (b & (8 * sizeof a - 1)))) \
    CHECK(type, 1, a >> (b & (8 * sizeof a - 1))) \
    CHECK(type, i == j, 0UL + (a >> 5) + (a >> 31) + ((wrapping)a << 13) + a / 10 + a % 1000 + a / 16) \
    CHECK(type, i == j, (signed char)a + (short)a + (unsigned short)a + (a & -256) + 0UL + (a & 0xf0f0f0f0))

int main(void)
{
    CHECK_ALL(int, unsigned)
    CHECK_ALL(unsigned, unsigned)
    CHECK_ALL(long, unsigned long)
    CHECK_ALL(unsigned long, unsigned long)
    CHECK(unsigned long, i == j && a, __builtin_clzl(a) + 64 * __builtin_ctzl(a) + 4096 * __builtin_popcountl(a))
    CHECK(unsigned, i == j && a, __builtin_clz(a) + 64 * __builtin_ctz(a) + __builtin_bswap32(a) + (a << 3 | a >> 29))
    CHECK(unsigned long, i >= j, __builtin_bswap64(a) + (unsigned long)((unsigned __int128)a * b >> 64))
    CHECK(__int128, i > 6 && b, (long)((a << 63) / b) + (long)((a * a) % ((b << 5) + 1)))
    CHECK(unsigned, i >= j, a << (b & 31) | a >> (-b & 31))
}
