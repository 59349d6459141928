/* Arithmetic on sums of two doubles, good to about 75 bits: quicker than long double, and more precise. */
#ifndef MATH_PAIRS_H
#define MATH_PAIRS_H

#include "math/kernels.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The same sum with a high part of 26 bits, so that products of high parts are exact. */
ALWAYS_INLINE struct pair split(double high, double low)
{
    double upper = upper_half(high + low);
    return (struct pair){upper, high - upper + low};
}

/* x + y exactly, whichever is larger (Knuth's two-sum), plus a small part. */
ALWAYS_INLINE struct pair sum_of(double x, double y, double small)
{
    double high = x + y;
    double y_part = high - x;
    return (struct pair){high, (x - (high - y_part)) + (y - y_part) + small};
}

ALWAYS_INLINE struct pair quotient_of(struct pair x, struct pair y)
{
    double inverse = 1 / (y.high + y.low);
    double upper = upper_half((x.high + x.low) * inverse);
    struct pair divisor = split(y.high, y.low);
    return (struct pair){upper, ((x.high - upper * divisor.high) + (x.low - upper * divisor.low)) * inverse};
}

/* x^2 + y. */
ALWAYS_INLINE struct pair square_plus(double x, double y)
{
    double upper = upper_half(x);
    return sum_of(upper * upper, y, (x - upper) * (x + upper));
}

/* The square root, split, of a sum above zero: one step of Newton's method. */
ALWAYS_INLINE struct pair root_of(struct pair x)
{
    double root = __builtin_sqrt(x.high + x.low);
    double guess = upper_half(root);
    return (struct pair){guess, (x.high - guess * guess + x.low) / (guess + root)};
}

/* Whether |x| is in [least, limit), which a NaN never is. */
ALWAYS_INLINE bool size_between(double x, double least, double limit)
{
    return (bits_of(x) & ~SIGN_BIT) - bits_of(least) < bits_of(limit) - bits_of(least);
}

/* exp(x) - 1, for |x| < 700. */
struct pair __expm1_as_sum(double x);

/* exp x, for |x| < 1000. */
double __exp_of_pair(struct pair x);

/* log x, split, for finite x above zero. */
struct pair __log_of_pair(struct pair x);

#endif
