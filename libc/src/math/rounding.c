/* Rounding to an integer. Past 2^52 a double has no fraction, and below that its integer part fits a long. */
#include "math/kernels.h"

static inline bool may_have_fraction(double x)
{
    return isless(__builtin_fabs(x), 0x1p52);
}

/* The integer as a double, keeping the sign of an x that rounded to zero. */
static inline double signed_like(double x, long integer)
{
    return from_bits(bits_of(integer) | (bits_of(x) & SIGN_BIT));
}

double trunc(double x)
{
    return may_have_fraction(x) ? signed_like(x, x) : x;
}

double floor(double x)
{
    if (!may_have_fraction(x))
        return x;
    long whole = x;
    return signed_like(x, whole - (whole > x));
}

double ceil(double x)
{
    if (!may_have_fraction(x))
        return x;
    long whole = x;
    return signed_like(x, whole + (whole < x));
}

double round(double x)
{
    if (!may_have_fraction(x))
        return x;
    long whole = x;
    return signed_like(x, whole + (long)(2 * (x - whole)));
}

long lrint(double x)
{
    long result;
    __asm__ volatile("cvtsd2si %1, %0" : "=r"(result) : "x"(x));
    return result;
}

double rint(double x)
{
    return may_have_fraction(x) ? signed_like(x, lrint(x)) : x;
}

double modf(double x, double *whole)
{
    *whole = trunc(x);
    return __builtin_copysign(isinf(x) ? 0 : x - *whole, x);
}

long double truncl(long double x)
{
    union long_double_shape shape;
    shape.value = x;
    int exponent = (shape.sign_and_exponent & 0x7fff) - LONG_DOUBLE_BIAS;
    if (exponent < 0)
        return 0 * x;
    if (exponent < 63)
        shape.significand &= ~0ul << (63 - exponent);
    return shape.value;
}

long double floorl(long double x)
{
    long double whole = truncl(x);
    return isgreater(whole, x) ? whole - 1 : whole;
}

long double ceill(long double x)
{
    return -floorl(-x);
}

long double modfl(long double x, long double *whole)
{
    *whole = truncl(x);
    return copysignl(isinf(x) ? 0 : x - *whole, x);
}

long double roundl(long double x)
{
    long double whole;
    long double fraction = modfl(x, &whole);
    return isgreaterequal(__builtin_fabsl(fraction), 0.5) ? whole + copysignl(1, x) : whole;
}

long double rintl(long double x)
{
    __asm__ volatile("frndint" : "+t"(x));
    return x;
}

/* Like rint, but by exact steps, so that the inexact exception is not raised. */
long double nearbyintl(long double x)
{
    long double whole;
    long double fraction = __builtin_fabsl(modfl(x, &whole));
    if (!isgreater(fraction, 0))
        return whole;
    bool away = rounds_away(x < 0, __parity(whole) == ODD, fraction >= 0.5, fraction != 0.5);
    return away ? whole + copysignl(1, x) : whole;
}

double nearbyint(double x)
{
    if (!may_have_fraction(x))
        return x;
    unsigned flags;
    __asm__ volatile("stmxcsr %0" : "=m"(flags));
    long whole = lrint(x);
    __asm__ volatile("ldmxcsr %0" : : "m"(flags));
    return signed_like(x, whole);
}

float truncf(float x) { return trunc(x); }
float floorf(float x) { return floor(x); }
float ceilf(float x) { return ceil(x); }
float roundf(float x) { return round(x); }
float rintf(float x) { return rint(x); }
float nearbyintf(float x) { return nearbyint(x); }

float modff(float x, float *whole)
{
    double wide_whole;
    float fraction = modf(x, &wide_whole);
    *whole = wide_whole;
    return fraction;
}

long lrintf(float x) { return lrint(x); }
long lrintl(long double x) { return rintl(x); }
long long llrint(double x) { return lrint(x); }
long long llrintf(float x) { return lrint(x); }
long long llrintl(long double x) { return rintl(x); }

long lround(double x) { return round(x); }
long lroundf(float x) { return round(x); }
long lroundl(long double x) { return roundl(x); }
long long llround(double x) { return round(x); }
long long llroundf(float x) { return round(x); }
long long llroundl(long double x) { return roundl(x); }
