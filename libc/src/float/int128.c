/* Conversions between 128-bit integers and floats, under libgcc's names: sf is float, df double and xf long double. */
#include "math/bits.h"
#include <float.h>

static long double from_unsigned(uint128 x, int precision)
{
    return __round_to_precision(false, x, 0, precision, 0);
}

static long double from_signed(__int128 x, int precision)
{
    return __round_to_precision(x < 0, x < 0 ? -(uint128)x : x, 0, precision, 0);
}

float __floattisf(__int128 x) { return from_signed(x, FLT_MANT_DIG); }
double __floattidf(__int128 x) { return from_signed(x, DBL_MANT_DIG); }
long double __floattixf(__int128 x) { return from_signed(x, LDBL_MANT_DIG); }
float __floatuntisf(uint128 x) { return from_unsigned(x, FLT_MANT_DIG); }
double __floatuntidf(uint128 x) { return from_unsigned(x, DBL_MANT_DIG); }
long double __floatuntixf(uint128 x) { return from_unsigned(x, LDBL_MANT_DIG); }

uint128 __fixunsxfti(long double x)
{
    if (!(__builtin_fabsl(x) >= 1))
        return 0;
    int exponent;
    uint128 significand = unpack(x, &exponent);
    uint128 size = exponent < 0 ? significand >> -exponent : exponent <= 64 ? significand << exponent : 0;
    return x < 0 ? -size : size;
}

uint128 __fixunssfti(float x) { return __fixunsxfti(x); }
uint128 __fixunsdfti(double x) { return __fixunsxfti(x); }
__int128 __fixsfti(float x) { return __fixunsxfti(x); }
__int128 __fixdfti(double x) { return __fixunsxfti(x); }
__int128 __fixxfti(long double x) { return __fixunsxfti(x); }
