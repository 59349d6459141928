/* Functions of the order of two numbers: the larger, the smaller, the difference, the neighbour. */
#include "math/kernels.h"

double fmax(double x, double y) { return isgreater(x, y) || isnan(y) ? x : y; }
float fmaxf(float x, float y) { return isgreater(x, y) || isnan(y) ? x : y; }
long double fmaxl(long double x, long double y) { return isgreater(x, y) || isnan(y) ? x : y; }

double fmin(double x, double y) { return isless(x, y) || isnan(y) ? x : y; }
float fminf(float x, float y) { return isless(x, y) || isnan(y) ? x : y; }
long double fminl(long double x, long double y) { return isless(x, y) || isnan(y) ? x : y; }

static long double checked_difference(long double difference, long double x, long double y)
{
    if (isinf(difference) && isfinite(x) && isfinite(y))
        errno = ERANGE;
    return difference;
}

double fdim(double x, double y) { return islessequal(x, y) ? 0 : checked_difference(x - y, x, y); }
float fdimf(float x, float y) { return islessequal(x, y) ? 0 : checked_difference(x - y, x, y); }
long double fdiml(long double x, long double y) { return islessequal(x, y) ? 0 : checked_difference(x - y, x, y); }

/* The neighbour of x towards the target, in the type that has these limits. */
static long double neighbour(long double x, long double target, int precision, long double min, long double max)
{
    if (isnan(x) || isnan(target))
        return x + target;
    if (x == target)
        return target;
    if (isinf(x))
        return copysignl(max, x);
    long double size = __builtin_fabsl(x);
    bool outwards = x == 0 || (x < target) == (x > 0);
    if (outwards && size == max)
        return __overflow_error(copysignl(1, x));

    long double unit = min * long_power_of_two(1 - precision);
    if (size > min) {
        int exponent;
        bool spacing_halves = unpack(x, &exponent) == SIGN_BIT && !outwards;
        unit = scalbnl(1, exponent + 64 - precision - spacing_halves);
    }
    size += outwards ? unit : -unit;
    if (size < min && x != 0)
        __underflow_error(1);
    return copysignl(size, x == 0 ? target : x);
}

double nexttoward(double x, long double y) { return neighbour(x, y, DBL_MANT_DIG, DBL_MIN, DBL_MAX); }
float nexttowardf(float x, long double y) { return neighbour(x, y, FLT_MANT_DIG, FLT_MIN, FLT_MAX); }
long double nexttowardl(long double x, long double y) { return neighbour(x, y, LDBL_MANT_DIG, LDBL_MIN, LDBL_MAX); }
double nextafter(double x, double y) { return nexttoward(x, y); }
float nextafterf(float x, float y) { return nexttowardf(x, y); }
long double nextafterl(long double x, long double y) { return nexttowardl(x, y); }
