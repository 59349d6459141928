#include <limits.h>
#include <stdio.h>

#define OVERFLOW(operation, type, a, b) do {                                        \
        volatile typeof(a) x = a;                                                   \
        volatile typeof(b) y = b;                                                   \
        type result;                                                                \
        int overflowed = __builtin_##operation##_overflow(x, y, &result);           \
        printf("%s %s: %d %llx\n", #operation, #type, overflowed, (long long)result); \
    } while (0)

#define CLASSIFY(type, value) do {                                                                         \
        volatile type x = value;                                                                           \
        printf("%d %d %d %d %d %d %d %g\n", __builtin_fpclassify(0, 1, 2, 3, 4, x), __builtin_isnan(x),    \
               __builtin_isinf_sign(x), __builtin_isfinite(x), __builtin_isnormal(x), !!__builtin_signbit(x), \
               __builtin_isless(x, 1), (double)__builtin_copysignl(2, x) + __builtin_copysignf(1, x));     \
    } while (0)

struct record { char tag; struct { int values[4]; } inner; };

int main(void) {
    OVERFLOW(add, int, INT_MAX, 1);
    OVERFLOW(add, long, LONG_MAX, 1);
    OVERFLOW(add, unsigned long, ULONG_MAX, 1ul);
    OVERFLOW(add, unsigned long, ULONG_MAX, -1);
    OVERFLOW(sub, long, LONG_MIN, 1L);
    OVERFLOW(sub, unsigned, 1u, 2u);
    OVERFLOW(sub, long, 1ul, 2ul);
    OVERFLOW(mul, signed char, -16, 8);
    OVERFLOW(mul, int, UINT_MAX, UINT_MAX);
    OVERFLOW(mul, long, LONG_MIN, -1L);
    OVERFLOW(mul, unsigned long, ULONG_MAX, ULONG_MAX);
    OVERFLOW(add, unsigned __int128, ~(unsigned __int128)0, 2u);
    OVERFLOW(mul, __int128, ULONG_MAX, LONG_MIN);
    OVERFLOW(mul, __int128, ULONG_MAX, ULONG_MAX);
    OVERFLOW(mul, __int128, -1, (__int128)1 << 127);

    CLASSIFY(float, 1e-40f);
    CLASSIFY(double, -0.0);
    CLASSIFY(double, __builtin_nan(""));
    CLASSIFY(long double, -__builtin_infl());
    CLASSIFY(long double, 1e-400L);

    volatile int n = 40;
    printf("%d %d %d %d %d\n", __builtin_clz(n), __builtin_ctzl(n), __builtin_popcount(-n), __builtin_ffs(n),
           __builtin_parity(n + 1));
    printf("%d %d %x %d\n", __builtin_clrsb(-n), __builtin_clrsbl(n), __builtin_bswap32(n), __builtin_abs(-n));
    printf("%zu %d %d\n", __builtin_offsetof(struct record, inner.values[n - 38]), __builtin_constant_p(3 * 4),
           __builtin_constant_p(n++));
    printf("%d %zu %ld\n", __builtin_choose_expr(0, 1.0, 2), __builtin_strlen("four"), __builtin_expect(n, 0));
    return 0;
}
