/* A number's sign and exponent: reading them and changing them. */
#include <limits.h>

#include "math/kernels.h"

double fabs(double x)
{
    return from_bits(bits_of(x) & ~SIGN_BIT);
}

double copysign(double x, double sign)
{
    return from_bits((bits_of(x) & ~SIGN_BIT) | (bits_of(sign) & SIGN_BIT));
}

long double copysignl(long double x, long double sign)
{
    return !signbit(x) == !signbit(sign) ? x : -x;
}

long double fabsl(long double x) { return signbit(x) ? -x : x; }
float fabsf(float x) { return signbit(x) ? -x : x; }
float copysignf(float x, float sign) { return !signbit(x) == !signbit(sign) ? x : -x; }

long double scalblnl(long double x, long n)
{
    if (x == 0 || !isfinite(x))
        return x + x;
    if (n >= LDBL_MIN_EXP && n < LDBL_MAX_EXP)
        return __check_long_range(x * long_power_of_two(n));
    int exponent;
    uint64_t significand = unpack(x, &exponent);
    n = n > INT_MAX ? INT_MAX : n < INT_MIN ? INT_MIN : n;
    return __check_long_range(__round_to_precision(x < 0, significand, exponent + n, LDBL_MANT_DIG, 0));
}

double scalbln(double x, long n)
{
    if (n >= DBL_MIN_EXP && n < DBL_MAX_EXP && x != 0 && isfinite(x))
        return check_range(x * power_of_two(n));
    return __narrow(scalblnl(x, n));
}

float scalblnf(float x, long n) { return narrow_to_float(scalbln(x, n)); }
double scalbn(double x, int n) { return scalbln(x, n); }
float scalbnf(float x, int n) { return scalblnf(x, n); }
long double scalbnl(long double x, int n) { return scalblnl(x, n); }
double ldexp(double x, int n) { return scalbln(x, n); }
float ldexpf(float x, int n) { return scalblnf(x, n); }
long double ldexpl(long double x, int n) { return scalblnl(x, n); }

long double frexpl(long double x, int *exponent)
{
    *exponent = 0;
    if (x == 0 || !isfinite(x))
        return x + x;
    long double fraction = unpack(x, exponent) * 0x1p-64L;
    *exponent += 64;
    return x < 0 ? -fraction : fraction;
}

double frexp(double x, int *exponent)
{
    if (unlikely(!isnormal(x)))
        return frexpl(x, exponent);
    *exponent = (int)(bits_of(x) >> 52 & 0x7ff) - 1022;
    return from_bits((bits_of(x) & ~INFINITY_BITS) | bits_of(0.5));
}

float frexpf(float x, int *exponent) { return frexp(x, exponent); }

int ilogbl(long double x)
{
    if (x == 0 || !isfinite(x)) {
        __domain_error();
        return x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : INT_MAX;
    }
    int exponent;
    unpack(x, &exponent);
    return exponent + 63;
}

long double logbl(long double x)
{
    if (x == 0)
        return -1 / __builtin_fabsl(x);
    return isfinite(x) ? ilogbl(x) : x * x;
}

int ilogb(double x) { return ilogbl(x); }
int ilogbf(float x) { return ilogbl(x); }
double logb(double x) { return logbl(x); }
float logbf(float x) { return logbl(x); }
