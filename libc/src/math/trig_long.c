/* Sine, cosine and tangent of long doubles, and the exact reduction of angles of any size. */
#include "math/kernels.h"

/* Sixty-four bits of 1/(2 pi), from the one worth 2^-(place + 1) down. */
static uint64_t turn_bits(int place)
{
    const uint64_t *word = &__turns_per_radian[(place + 128) >> 6];
    int shift = place & 63;
    return word[0] << shift | word[1] >> 1 >> (63 - shift);
}

/* Payne and Hanek's idea: in x / (2 pi), the early bits of 1/(2 pi) give only whole turns and the late ones nothing
 * that shows, so a window of 192 bits is all that needs multiplying. Its error is below 2^-128 turns. */
int __reduce_angle(long double x, struct long_pair *rest)
{
    int exponent;
    uint128 significand = unpack(x, &exponent);
    uint128 low = significand * turn_bits(exponent + 128) + (significand * turn_bits(exponent + 192) >> 64);
    uint128 middle = significand * turn_bits(exponent + 64) + (low >> 64);
    uint64_t top = (uint64_t)significand * turn_bits(exponent) + (uint64_t)(middle >> 64);

    /* The top seven bits count steps. The others, read as signed, are the distance from the nearest step. */
    int steps = (top + (1ul << 56)) >> 57;
    long double first = (long)(top << 7) * 0x1p-64L;
    long double second = (uint64_t)middle * 0x1p-121L;
    long double high = first + second;
    long double tail = (first - high + second) + (uint64_t)low * 0x1p-185L;
    struct long_pair product = long_product(high, M_PI / 64, 0x1.1a62633145c07p-53 / 64);
    product.low += tail * (M_PI / 64);
    rest->high = product.high + product.low;
    rest->low = product.high - rest->high + product.low;
    return steps;
}

/* sin(steps pi/64 + r) */
static long double sine(int steps, struct long_pair r)
{
    const struct pair *sin_a = &__sin_steps[steps & 127];
    const struct pair *cos_a = &__sin_steps[(steps + 32) & 127];
    long double r2 = r.high * r.high;
    double s2 = r2;
    long double sine_tail = r.high * r2 * (s2 * (1.0 / 120 - s2 * (1.0 / 5040 - s2 * (1.0 / 362880))) - 1.0L / 6);
    long double cosine_tail = r2 * (s2 * (1.0 / 24 - s2 * (1.0 / 720 - s2 * (1.0 / 40320))) - 0.5L);
    long double upper = long_upper_half(r.high);
    long double slope = cos_a->high * upper;
    long double high = sin_a->high + slope;
    long double low = (sin_a->high - high + slope) + (sin_a->low + cos_a->low * upper)
                    + ((long double)cos_a->high + cos_a->low) * (r.high - upper + r.low + sine_tail)
                    + ((long double)sin_a->high + sin_a->low) * cosine_tail;
    return high + low;
}

void sincosl(long double x, long double *sin_x, long double *cos_x)
{
    if (!isfinite(x)) {
        *sin_x = *cos_x = isnan(x) ? x + x : __domain_error();
        return;
    }
    struct long_pair rest = {__builtin_fabsl(x), 0};
    int steps = rest.high < 0x1p-7 ? 0 : __reduce_angle(x, &rest);
    *sin_x = signbit(x) ? -sine(steps, rest) : sine(steps, rest);
    *cos_x = sine(steps + 32, rest);
}

long double sinl(long double x)
{
    long double sin_x, cos_x;
    sincosl(x, &sin_x, &cos_x);
    return sin_x;
}

long double cosl(long double x)
{
    long double sin_x, cos_x;
    sincosl(x, &sin_x, &cos_x);
    return cos_x;
}

long double tanl(long double x)
{
    long double sin_x, cos_x;
    sincosl(x, &sin_x, &cos_x);
    return sin_x / cos_x;
}

long double __sin_pi(long double x)
{
    long double turns = fmodl(x, 2);
    long steps = nearest_integer(turns * 64);
    return sine(steps, (struct long_pair){(turns - steps / 64.0) * PI, 0});
}
