/* The one rounding at the end of strtod, fma and scalbn. */
#include <errno.h>
#include <float.h>

#include "math/bits.h"

/* Raises the exceptions of a product, which the compiler can then neither fold nor drop. */
static void multiply_for_effect(double x, double y)
{
    volatile double product = x;
    product *= y;
}

static long double assemble(bool negative, uint64_t significand, int biased_exponent)
{
    union long_double_shape shape;
    shape.significand = significand;
    shape.sign_and_exponent = negative << 15 | biased_exponent;
    return shape.value;
}

/* Cuts the top `kept` bits (at most 64) from high:low, and says whether anything was lost and whether to round away. */
static uint64_t cut(bool negative, uint64_t high, uint64_t low, long kept, bool *inexact, bool *away)
{
    uint64_t result = 0;
    uint64_t lost = kept < 0 ? 1 : high | (low != 0);
    if (kept == 64) {
        result = high;
        lost = low;
    } else if (kept > 0) {
        result = high >> (64 - kept);
        lost = high << kept | (low != 0);
    }
    *inexact = lost != 0;
    *away = rounds_away(negative, result & 1, lost >> 63, lost << 1 != 0);
    return result;
}

long double __round_to_precision(bool negative, uint128 significand, long exponent, int precision, int *error)
{
    uint64_t high = significand >> 64;
    uint64_t low = significand;
    if (significand == 0)
        return assemble(negative, 0, 0);
    if (high == 0) {
        high = low;
        low = 0;
        exponent -= 64;
    }
    int zeros = __builtin_clzl(high);
    high = high << zeros | low >> 1 >> (63 - zeros);
    low <<= zeros;
    long top = exponent + 127 - zeros; /* the leading bit is worth 2^top */

    int limit = precision == FLT_MANT_DIG ? FLT_MAX_EXP : precision == DBL_MANT_DIG ? DBL_MAX_EXP : LDBL_MAX_EXP;
    int max_top = limit - 1;
    int min_top = 1 - max_top;
    uint64_t all_ones = ~0ul >> (64 - precision);
    bool inexact, away;
    uint64_t result = cut(negative, high, low, precision, &inexact, &away);
    bool carries = away && result == all_ones;
    bool overflow = top + carries > max_top;
    bool tiny = top + carries < min_top; /* x86 judges this after rounding to full precision */
    if (top < min_top) {
        result = cut(negative, high, low, precision - (min_top - top), &inexact, &away);
        carries = false;
        top = min_top;
    }
    if (overflow || (tiny && inexact)) {
        multiply_for_effect(overflow ? DBL_MAX : DBL_MIN, overflow ? DBL_MAX : DBL_MIN);
        if (error)
            *error = ERANGE;
    } else if (inexact) {
        multiply_for_effect(0.1, 0.1);
    }

    if (overflow && rounds_away(negative, true, true, true))
        return assemble(negative, SIGN_BIT, 0x7fff);
    if (overflow)
        return assemble(negative, all_ones << (64 - precision), max_top + LONG_DOUBLE_BIAS);
    if (carries)
        return assemble(negative, SIGN_BIT, top + 1 + LONG_DOUBLE_BIAS);
    result += away;
    if (result == 0 || (precision == LDBL_MANT_DIG && result < SIGN_BIT))
        return assemble(negative, result, 0);
    zeros = __builtin_clzl(result);
    return assemble(negative, result << zeros, top + (64 - precision - zeros) + LONG_DOUBLE_BIAS);
}
