/* The error function. For long double: a series near zero, and a continued fraction for its complement further out.
 * For double: a short step from the nearest point of a table. */
#include "math/pairs.h"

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

/* The integral of exp(-2 c t - t^2) from 0 to h, split, for |h| up to 1/64 and c a multiple of 1/32 up to 6. Its terms
 * are h H_k(c) (-h)^k / (k + 1)!, where Hermite's polynomials follow H_(k+1) = 2c H_k - 2k H_(k-1). */
ALWAYS_INLINE struct pair gauss_step(double c, double h)
{
    static const double weights[] = {1.0 / 6,     1.0 / 24,     1.0 / 120,     1.0 / 720,      1.0 / 5040,
                                     1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600};
    double p = -2 * c * h, q = -2 * h * h;
    double earlier = 1, term = p, multiple = 0, higher = 0;
    for (size_t k = 0; k < COUNT_OF(weights); k++) {
        multiple += q;
        double next = p * term + multiple * earlier;
        earlier = term;
        term = next;
        higher += term * weights[k];
    }
    double upper = from_bits(bits_of(h) & -(1l << 31)); /* so short that c times its square is exact */
    struct pair sum = sum_of(h, -c * upper * upper, h * higher - c * (h - upper) * (h + upper));
    return split(sum.high, sum.low);
}

/* offset + sign * erfc x, for x in [0, 6). */
static double from_table(double x, double offset, double sign)
{
    long n = nearest_integer(x * 32);
    double c = n * (1.0 / 32);
    struct pair step = gauss_step(c, x - c), slope = __erf_slopes[n];
    double low = __erfc_steps[n].low - (slope.high * step.low + slope.low * (step.high + step.low));
    struct pair base = sum_of(offset, sign * __erfc_steps[n].high, sign * low);
    struct pair sum = sum_of(base.high, -sign * slope.high * step.high, base.low);
    return sum.high + sum.low;
}

double erf(double x)
{
    if (unlikely(!size_between(x, 0x1p-60, 6)))
        return __narrow(erfl(x));
    return __builtin_copysign(from_table(__builtin_fabs(x), 1, -1), x);
}

double erfc(double x)
{
    if (unlikely(!size_between(x, 0x1p-60, 6)))
        return __narrow(erfcl(x));
    return x < 0 ? from_table(-x, 2, -1) : from_table(x, 0, 1);
}

FLOAT_FROM_DOUBLE(erf)
FLOAT_FROM_DOUBLE(erfc)
