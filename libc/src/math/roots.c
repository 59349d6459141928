/* Square and cube roots, and the hypotenuse. The cube root of a double is with the powers, in exp_log.c. */
#include "math/pairs.h"

double sqrt(double x)
{
    if (unlikely(isless(x, 0)))
        errno = EDOM;
    return __builtin_sqrt(x);
}

float sqrtf(float x)
{
    if (unlikely(isless(x, 0)))
        errno = EDOM;
    return __builtin_sqrtf(x);
}

long double sqrtl(long double x)
{
    if (unlikely(isless(x, 0)))
        errno = EDOM;
    return __builtin_sqrtl(x);
}

long double cbrtl(long double x)
{
    if (x == 0 || !isfinite(x))
        return x + x;
    int exponent;
    long double fraction = frexpl(x, &exponent);
    fraction *= power_of_two(exponent % 3);
    /* One step of Newton's method doubles the precision of the guess. */
    long double root = cbrt(fraction);
    root += (fraction / (root * root) - root) / 3;
    return root * long_power_of_two(exponent / 3);
}

long double hypotl(long double x, long double y)
{
    if (isinf(x) || isinf(y))
        return INFINITY;
    x = __builtin_fabsl(x);
    y = __builtin_fabsl(y);
    if (isnan(x) || isnan(y) || x == 0 || y == 0)
        return x + y;
    long double large = x > y ? x : y;
    if (large < 0x1p8000L && large > 0x1p-8000L)
        return sqrtl(x * x + y * y);
    long double scale = large > 1 ? 0x1p-9000L : 0x1p9000L;
    x *= scale;
    y *= scale;
    return __check_long_range(sqrtl(x * x + y * y) / scale);
}

double hypot(double x, double y)
{
    x = __builtin_fabs(x);
    y = __builtin_fabs(y);
    double large = x > y ? x : y;
    double small = x > y ? y : x;
    if (unlikely(!size_between(large, 0x1p-400, 0x1p400) || isnan(small)))
        return __narrow(hypotl(x, y));
    /* Newton's method, with x^2 + y^2 - guess^2 from the halves of each. */
    double root = __builtin_sqrt(x * x + y * y);
    double guess = upper_half(root), a = upper_half(large), b = upper_half(small);
    double excess = (a * a - guess * guess + b * b) + ((large - a) * (large + a) + (small - b) * (small + b));
    return guess + excess / (guess + root);
}

FLOAT_FROM_DOUBLE_2(hypot)
