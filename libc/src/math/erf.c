/* The error function: a series near zero, and a continued fraction for its complement further out. */
#include "math/kernels.h"

#define TWO_OVER_ROOT_PI 1.12837916709551257389616L
#define SERIES_LIMIT 1.25

/* erf x = 2/sqrt(pi) * the sum of (-1)^n x^(2n+1) / (n! (2n + 1)), from its small end. */
static long double series(long double x)
{
    long double square = x * x;
    long double sum = 0;
    for (int n = 8 + (int)(16 * __builtin_fabs(x)); n > 0; n--)
        sum = (1.0L / (2 * n + 1) - sum) * (square / n);
    return TWO_OVER_ROOT_PI * (x - x * sum);
}

/* erfc x = 2/sqrt(pi) x exp(-x^2) / (2x^2 + 1 - 1*2 / (2x^2 + 5 - 3*4 / (2x^2 + 9 - ...))) */
static long double continued_fraction(long double x)
{
    if (x > 110)
        return isinf(x) ? 0 : __underflow_error(1);
    long double twice_square = 2 * x * x;
    long double tail = 0;
    for (int n = 8 + (int)(300 / (double)twice_square); n > 0; n--)
        tail = (2 * n - 1) * (2 * n) / (twice_square + (4 * n + 1) - tail);
    struct long_pair exponent = long_product(-x, x, 0);
    long double gauss = __exp_of_sum(exponent.high, exponent.low, 0);
    return __check_long_range(gauss * (TWO_OVER_ROOT_PI * x / (twice_square + 1 - tail)));
}

long double erfl(long double x)
{
    long double size = __builtin_fabsl(x);
    if (isnan(x) || x == 0)
        return x + x;
    if (size < SERIES_LIMIT)
        return series(x);
    return copysignl(size > 7 ? 1 : 1 - continued_fraction(size), x);
}

long double erfcl(long double x)
{
    return isgreaterequal(x, SERIES_LIMIT) ? continued_fraction(x) : 1 - erfl(x);
}

FROM_LONG_DOUBLE(erf)
FROM_LONG_DOUBLE(erfc)
