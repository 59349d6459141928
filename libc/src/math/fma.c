/* x * y + z with a single rounding, in integers. */
#include "math/kernels.h"

/* A magnitude of high:low * 2^exponent. */
struct wide {
    uint128 high, low;
    int exponent;
};

/* Whatever falls off the end leaves the lowest bit set. */
static void shift_right(struct wide *number, int count)
{
    bool lost = false;
    number->exponent += count;
    for (int left = count < 256 ? count : 256; left > 0; left -= 64) {
        int step = left < 64 ? left : 64;
        lost |= number->low << (128 - step) != 0;
        number->low = number->low >> step | number->high << (128 - step);
        number->high >>= step;
    }
    number->low |= lost;
}

static long double fused(long double x, long double y, long double z, int precision)
{
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y))
        return x * y + z;
    if (!isfinite(z))
        return z + z;
    int x_exponent, y_exponent, z_exponent;
    uint128 product = (uint128)unpack(x, &x_exponent) * unpack(y, &y_exponent);
    bool negative = (x < 0) != (y < 0);
    if (z == 0)
        return __round_to_precision(negative, product, x_exponent + y_exponent, precision, 0);

    struct wide sum = {product, 0, x_exponent + y_exponent - 128};
    struct wide addend = {(uint128)unpack(z, &z_exponent) << 64, 0, 0};
    addend.exponent = z_exponent - 192;
    int exponent = (sum.exponent > addend.exponent ? sum.exponent : addend.exponent) + 1; /* room for a carry */
    shift_right(&sum, exponent - sum.exponent);
    shift_right(&addend, exponent - addend.exponent);
    if (negative == (z < 0)) {
        sum.low += addend.low;
        sum.high += addend.high + (sum.low < addend.low);
    } else {
        sum.high -= addend.high + (sum.low < addend.low);
        sum.low -= addend.low;
        if (sum.high >> 127) {
            sum.high = ~sum.high + (sum.low == 0);
            sum.low = -sum.low;
            negative = !negative;
        }
    }
    if (sum.high == 0 && sum.low == 0)
        return z - z; /* a zero whose sign follows the rounding direction */
    while (sum.high >> 96 == 0) {
        sum.high = sum.high << 32 | sum.low >> 96;
        sum.low <<= 32;
        exponent -= 32;
    }
    return __round_to_precision(negative, sum.high | (sum.low != 0), exponent + 128, precision, 0);
}

double fma(double x, double y, double z) { return fused(x, y, z, DBL_MANT_DIG); }
float fmaf(float x, float y, float z) { return fused(x, y, z, FLT_MANT_DIG); }
long double fmal(long double x, long double y, long double z) { return fused(x, y, z, LDBL_MANT_DIG); }
