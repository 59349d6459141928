/* Exponentials, logarithms and powers of doubles. exp_log_long.c has the same methods for long double. */
#include "math/pairs.h"

/* log(2)/128, the first part with 32 bits. */
#define STEP_HIGH 0x1.62e42feep-8
#define STEP_LOW 0x1.a39ef35793c76p-40

/* exp(high + low) for |high| < 2^10: with high = n log(2)/128 + r, it is 2^(n/128) exp(r). */
static inline double exp_of_sum(double high, double low)
{
    long n = nearest_integer(high * (128 * M_LOG2E));
    double r = (high - n * STEP_HIGH) + (low - n * STEP_LOW);
    const struct pair *step = &__exp_steps[n & 127];
    double r2 = r * r;
    double series = r + r2 * ((0.5 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120)));
    double tail = step->low + step->high * series;
    long scale = n >> 7;
    if (unlikely(scale < -1021 || scale > 1022))
        return __narrow(((long double)step->high + tail) * long_power_of_two(scale));
    return (step->high + tail) * power_of_two(scale);
}

double __exp_of_pair(struct pair x)
{
    return exp_of_sum(x.high, x.low);
}

/* Any exponential of an argument that is NaN or far out of range. */
static double exp_of_huge(double x)
{
    if (!isfinite(x))
        return x == -INFINITY ? 0 : x + x;
    return x > 0 ? __overflow_error(1) : __underflow_error(1);
}

/* exp(x * (high + low)), where high has 26 bits. */
static inline double exp_of_product(double x, double high, double low)
{
    double x_upper = upper_half(x);
    double product = x_upper * high;
    if (unlikely(!(__builtin_fabs(product) < 1000)))
        return isfinite(x) ? exp_of_huge(product > 0 ? DBL_MAX : product < 0 ? -DBL_MAX : product) : exp_of_huge(x);
    return exp_of_sum(product, (x - x_upper) * high + x * low);
}

double exp(double x)
{
    if (unlikely(!(__builtin_fabs(x) < 1000)))
        return exp_of_huge(x);
    return exp_of_sum(x, 0);
}

double exp2(double x)
{
    return exp_of_product(x, 0x1.62e43p-1, -0x1.05c610ca86c39p-29);
}

double exp10(double x)
{
    return exp_of_product(x, 0x1.26bb1b8p+1, 0x1.daaa8ac16ea57p-26);
}

struct pair __expm1_as_sum(double x)
{
    long n = nearest_integer(x * (128 * M_LOG2E));
    struct pair r = split(x - n * STEP_HIGH, -n * STEP_LOW);
    double s = r.high + r.low;
    double s2 = s * s;
    double series = r.low + s2 * ((0.5 + s * (1.0 / 6)) + s2 * (1.0 / 24 + s * (1.0 / 120) + s2 * (1.0 / 720)));
    double scale = power_of_two(n >> 7);
    double step_high = __exp_steps[n & 127].high * scale;
    double step_low = __exp_steps[n & 127].low * scale;
    struct pair step = split(step_high, step_low);
    struct pair base = sum_of(step_high, -1, step_low + step.low * r.high + step_high * series);
    return sum_of(base.high, step.high * r.high, base.low);
}

double expm1(double x)
{
    if (unlikely(!size_between(x, 0x1p-60, 700)))
        return __narrow(expm1l(x));
    struct pair result = __expm1_as_sum(x);
    return result.high + result.low;
}

/* The arguments that the logarithm's kernel takes are finite and above zero. */
static inline bool has_finite_log(double x)
{
    return bits_of(x) - 1 < INFINITY_BITS - 1;
}

static double log_of_special(double x)
{
    if (x == 0)
        return __pole_error(-1);
    return isless(x, 0) ? __domain_error() : x + x;
}

/* Writes x as 2^k (1 + r) 256/inverse. Returns r, which is exact, and sets *base to the logarithm of the rest. */
static inline double reduce_for_log(double x, struct pair *base)
{
    long bits = bits_of(x);
    if (unlikely(x < DBL_MIN))
        bits = bits_of(x * 0x1p52) - (52l << 52);
    double k = (bits >> 52) - 1023;
    int index = bits >> 45 & 127;
    long significand = (bits & FRACTION_BITS) | 1l << 52;
    base->high = k * LN_2_HIGH + __log_steps[index].high;
    base->low = k * LN_2_LOW + __log_steps[index].low;
    return (significand * __log_inverses[index] - (1l << 60)) * 0x1p-60;
}

/* The terms of log(1 + r) from r^3 to r^8, over r^3. */
static inline double log_series(double r, double r2)
{
    return (1.0 / 3 - r * 0.25) + r2 * ((0.2 - r * (1.0 / 6)) + r2 * (1.0 / 7 - r * 0.125));
}

double log(double x)
{
    if (unlikely(!has_finite_log(x)))
        return log_of_special(x);
    struct pair base;
    double r = reduce_for_log(x, &base);
    double r2 = r * r;
    double sum = base.high + r;
    return sum + ((base.high - sum + r + base.low) + r2 * (r * log_series(r, r2) - 0.5));
}

/* log x to 66 bits: returns a number of 26 bits, and the rest in *low. */
static inline double precise_log(double x, double *low)
{
    struct pair base;
    double r = reduce_for_log(x, &base);
    double r2 = r * r;
    double r_upper = upper_half(r);
    double half_square = 0.5 * r_upper * r_upper;
    double linear = base.high + r;
    double sum = linear - half_square;
    double errors = (base.high - linear + r) + (linear - sum - half_square) - 0.5 * (r - r_upper) * (r + r_upper);
    double tail = (errors + base.low) + r * r2 * (log_series(r, r2) + r2 * r2 * r2 * (1.0 / 9 - r * 0.1));
    double high = upper_half(sum + r2 * (r * (1.0 / 3))); /* near enough, and ready long before the tail */
    *low = sum - high + tail;
    return high;
}

/* log(x) * (high + low), where high has 26 bits. */
static double scaled_log(double x, double high, double low)
{
    double log_low;
    double log_high = precise_log(x, &log_low);
    return log_high * high + (log_low * high + (log_high + log_low) * low);
}

double log2(double x)
{
    if (unlikely(!has_finite_log(x)))
        return log_of_special(x);
    return scaled_log(x, 0x1.7154768p+0, -0x1.6a3e80f444178p-27);
}

double log10(double x)
{
    if (unlikely(!has_finite_log(x)))
        return isless(x, 0) ? -__domain_error() : log_of_special(x);
    return scaled_log(x, 0x1.bcb7b18p-2, -0x1.6c8d78e6acaa4p-29);
}

struct pair __log_of_pair(struct pair x)
{
    x = sum_of(x.high, x.low, 0);
    double low;
    double high = precise_log(x.high, &low);
    return (struct pair){high, low + x.low / x.high};
}

double log1p(double x)
{
    if (unlikely(!has_finite_log(1 + x)))
        return log_of_special(1 + x);
    if (__builtin_fabs(x) < 0x1p-20)
        return x - x * x * (0.5 - x * (1.0 / 3));
    struct pair result = __log_of_pair((struct pair){1, x});
    return result.high + result.low;
}

double cbrt(double x)
{
    if (unlikely(!has_finite_log(__builtin_fabs(x))))
        return x + x;
    double low;
    double high = precise_log(__builtin_fabs(x), &low);
    double third = upper_half(high * (1.0 / 3));
    return __builtin_copysign(exp_of_sum(third, (high - 3 * third + low) * (1.0 / 3)), x);
}

double pow(double x, double y)
{
    double sign = 1;
    if (unlikely(!has_finite_log(x) || !(__builtin_fabs(y) < 0x1p63))) {
        bool negative_to_integer = has_finite_log(-x) && __builtin_fabs(y) < 0x1p63 && (long)y == y;
        if (!negative_to_integer)
            return __narrow(powl(x, y));
        sign = (long)y & 1 ? -1 : 1;
        x = -x;
    }
    double low;
    double high = precise_log(x, &low);
    return sign * exp_of_product(y, high, low);
}

float powf(float x, float y)
{
    /* For a float, the plain logarithm has bits enough. */
    return narrow_to_float(x > 0 && isfinite(x) && isfinite(y) ? exp(y * log(x)) : pow(x, y));
}

FLOAT_FROM_DOUBLE(exp)
FLOAT_FROM_DOUBLE(exp2)
FLOAT_FROM_DOUBLE(exp10)
FLOAT_FROM_DOUBLE(log)
FLOAT_FROM_DOUBLE(log2)
FLOAT_FROM_DOUBLE(log10)
FLOAT_FROM_DOUBLE(expm1)
FLOAT_FROM_DOUBLE(log1p)
FLOAT_FROM_DOUBLE(cbrt)
