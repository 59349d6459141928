/* Remainders, which are always exact: long division of the significands, 63 bits at a time. */
#include "math/kernels.h"

/* dividend * 2^shift modulo the divisor. *quotient gets the quotient's low bits. */
static inline uint64_t shifted_remainder(uint64_t dividend, int shift, uint64_t divisor, uint64_t *quotient)
{
    *quotient = dividend >= divisor; /* both have the same leading bit */
    uint64_t remainder = dividend >= divisor ? dividend - divisor : dividend;
    while (shift > 0) {
        int step = shift < 63 ? shift : 63;
        uint64_t low = remainder << step;
        remainder >>= 64 - step;
        *quotient = *quotient << step | divide_step(&remainder, low, divisor);
        shift -= step;
    }
    return remainder;
}

/* The remainder of |x| / |y|, with the quotient cut towards zero. */
static long double divide_sizes(long double x, long double y, uint64_t *quotient)
{
    *quotient = 0;
    if (__builtin_fabsl(x) < __builtin_fabsl(y))
        return __builtin_fabsl(x);
    int x_exponent, y_exponent;
    uint64_t dividend = unpack(x, &x_exponent);
    uint64_t divisor = unpack(y, &y_exponent);
    return scalbnl(shifted_remainder(dividend, x_exponent - y_exponent, divisor, quotient), y_exponent);
}

static bool has_remainder(long double x, long double y)
{
    return isfinite(x) && !isnan(y) && y != 0;
}

static long double no_remainder(long double x, long double y)
{
    return isnan(x) || isnan(y) ? x + y : __domain_error();
}

long double fmodl(long double x, long double y)
{
    if (!has_remainder(x, y))
        return no_remainder(x, y);
    uint64_t quotient;
    return copysignl(divide_sizes(x, y, &quotient), x);
}

double fmod(double x, double y)
{
    uint64_t x_size = bits_of(x) & ~SIGN_BIT;
    uint64_t y_size = bits_of(y) & ~SIGN_BIT;
    if (unlikely(x_size >= INFINITY_BITS || y_size > INFINITY_BITS || y_size < bits_of(0x1p-970)))
        return fmodl(x, y);
    if (x_size < y_size)
        return x;
    uint64_t dividend = (x_size & FRACTION_BITS) | 1ul << 52;
    uint64_t divisor = (y_size & FRACTION_BITS) | 1ul << 52;
    uint64_t quotient;
    long remainder = shifted_remainder(dividend, (x_size >> 52) - (y_size >> 52), divisor, &quotient);
    return __builtin_copysign(remainder * power_of_two((long)(y_size >> 52) - 1075), x);
}

long double remquol(long double x, long double y, int *quotient_bits)
{
    if (!has_remainder(x, y))
        return no_remainder(x, y);
    uint64_t quotient;
    long double under = divide_sizes(x, y, &quotient);
    long double over = __builtin_fabsl(y) - under; /* exact whenever it is the smaller */
    bool rounds_up = over < under || (over == under && (quotient & 1));
    int low_bits = (quotient + rounds_up) & 7;
    *quotient_bits = !signbit(x) == !signbit(y) ? low_bits : -low_bits;
    long double remainder = rounds_up ? -over : under;
    return signbit(x) ? -remainder : remainder;
}

long double remainderl(long double x, long double y)
{
    int quotient_bits;
    return remquol(x, y, &quotient_bits);
}

float fmodf(float x, float y) { return fmod(x, y); }
double remainder(double x, double y) { return remainderl(x, y); }
float remainderf(float x, float y) { return remainderl(x, y); }
double remquo(double x, double y, int *quotient_bits) { return remquol(x, y, quotient_bits); }
float remquof(float x, float y, int *quotient_bits) { return remquol(x, y, quotient_bits); }
