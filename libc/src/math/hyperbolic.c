/* The hyperbolic functions and their inverses, in forms that do not cancel near zero. */
#include "math/pairs.h"

static long double with_sign_of(long double x, long double size)
{
    return signbit(x) ? -size : size;
}

long double sinhl(long double x)
{
    long double size = __builtin_fabsl(x);
    if (!isfinite(x))
        return x + x;
    if (size > 40)
        return with_sign_of(x, __exp_of_sum(size, 0, -1));
    long double e = expm1l(size);
    return with_sign_of(x, 0.5L * (e + e / (e + 1)));
}

long double coshl(long double x)
{
    if (!isfinite(x))
        return x * x;
    long double half = __exp_of_sum(__builtin_fabsl(x), 0, -1);
    return half + 0.25L / half;
}

long double tanhl(long double x)
{
    long double size = __builtin_fabsl(x);
    if (!isless(size, 24))
        return isnan(x) ? x + x : with_sign_of(x, 1);
    long double e = expm1l(2 * size);
    return with_sign_of(x, e / (e + 2));
}

long double asinhl(long double x)
{
    long double size = __builtin_fabsl(x);
    if (!isless(size, 0x1p32))
        return with_sign_of(x, logl(size) + LN_2);
    return with_sign_of(x, log1pl(size + x * x / (1 + sqrtl(1 + x * x))));
}

long double acoshl(long double x)
{
    if (isless(x, 1))
        return __domain_error();
    if (!isless(x, 0x1p32))
        return logl(x) + LN_2;
    long double t = x - 1;
    return log1pl(t + sqrtl(2 * t + t * t));
}

long double atanhl(long double x)
{
    long double size = __builtin_fabsl(x);
    if (size == 1)
        return __pole_error(x);
    if (isgreater(size, 1))
        return __domain_error();
    return with_sign_of(x, 0.5L * log1pl(2 * size / (1 - size)));
}

double sinh(double x)
{
    if (unlikely(!size_between(x, 0x1p-27, 600)))
        return isless(__builtin_fabs(x), 1) ? x : __narrow(sinhl(x));
    struct pair e = __expm1_as_sum(__builtin_fabs(x));
    struct pair ratio = quotient_of(e, sum_of(e.high, 1, e.low));
    struct pair sum = sum_of(e.high, ratio.high, e.low + ratio.low);
    return __builtin_copysign(0.5 * (sum.high + sum.low), x);
}

double cosh(double x)
{
    if (unlikely(!size_between(x, 0, 600)))
        return __narrow(coshl(x));
    struct pair e = __expm1_as_sum(__builtin_fabs(x));
    e = sum_of(e.high, 1, e.low);
    struct pair inverse = quotient_of((struct pair){1, 0}, e);
    struct pair sum = sum_of(e.high, inverse.high, e.low + inverse.low);
    return 0.5 * (sum.high + sum.low);
}

double tanh(double x)
{
    if (unlikely(!size_between(x, 0x1p-28, 20)))
        return isgreater(__builtin_fabs(x), 1) ? __builtin_copysign(1, x) : x;
    struct pair e = __expm1_as_sum(2 * __builtin_fabs(x));
    struct pair ratio = quotient_of(e, sum_of(e.high, 2, e.low));
    return __builtin_copysign(ratio.high + ratio.low, x);
}

/* log(x + sqrt(square)) */
static double log_with_root(double x, struct pair square)
{
    struct pair root = root_of(square);
    struct pair result = __log_of_pair(sum_of(x, root.high, root.low));
    return result.high + result.low;
}

double asinh(double x)
{
    if (size_between(x, 0x1p-27, 0x1p-10))
        return x - x * (x * x) * (1.0 / 6 - x * x * (3.0 / 40));
    if (unlikely(!size_between(x, 0x1p-10, 0x1p50)))
        return asinhl(x);
    return __builtin_copysign(log_with_root(__builtin_fabs(x), square_plus(x, 1)), x);
}

double acosh(double x)
{
    if (unlikely(!isgreater(x, 1) || x > 0x1p50))
        return acoshl(x);
    return log_with_root(x, square_plus(x - 1, 2 * (x - 1)));
}

double atanh(double x)
{
    if (size_between(x, 0x1p-27, 0x1p-10))
        return x + x * (x * x) * (1.0 / 3 + x * x * (0.2 + x * x * (1.0 / 7)));
    if (unlikely(!size_between(x, 0x1p-10, 1)))
        return atanhl(x);
    double size = __builtin_fabs(x);
    struct pair twice = __log_of_pair(quotient_of(sum_of(1, size, 0), sum_of(1, -size, 0)));
    return __builtin_copysign(0.5 * (twice.high + twice.low), x);
}

FLOAT_FROM_DOUBLE(sinh)
FLOAT_FROM_DOUBLE(cosh)
FLOAT_FROM_DOUBLE(tanh)
FLOAT_FROM_DOUBLE(asinh)
FLOAT_FROM_DOUBLE(acosh)
FLOAT_FROM_DOUBLE(atanh)
