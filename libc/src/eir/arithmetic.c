/* The arithmetic that is too long for the compiler to write in place. It does write products and quotients of single
 * limbs, and shifts by constants, and all this is built from those. */
#include "eir/machine.h"

typedef unsigned long u64;

static inline u64 limb(u64 x, int index)
{
    return (x >> 24 * index) & LIMB;
}

unsigned __eir_multiply_32(unsigned a, unsigned b)
{
    unsigned low = (a & LIMB) * (b & LIMB);
    if (a <= LIMB && b <= LIMB)
        return low;
    return low + ((((a >> 24) * b + (b >> 24) * a) & 255) << 24);
}

u64 __eir_multiply(u64 a, u64 b)
{
    u64 low = limb(a, 0) * limb(b, 0);
    if (a <= LIMB && b <= LIMB)
        return low;
    u64 middle = limb(a, 0) * limb(b, 1) + limb(a, 1) * limb(b, 0);
    u64 high = limb(a, 0) * limb(b, 2) + limb(a, 1) * limb(b, 1) + limb(a, 2) * limb(b, 0);
    return low + (middle << 24) + ((high & LIMB) << 48);
}

u64 __eir_multiply_high(u64 a, u64 b)
{
    u64 a_low = (unsigned)a, a_high = a >> 32, b_low = (unsigned)b, b_high = b >> 32;
    u64 middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (unsigned)middle) >> 32);
}

u64 __eir_multiply_high_signed(long a, long b)
{
    return __eir_multiply_high(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

static u64 left_over;

/* Long division by a number of up to 16 bits, a byte at a time. The remainder so far is in `left_over`. */
static NOINLINE u64 divide_limb(u64 digits, u64 divisor)
{
    if (!left_over) {
        left_over = (digits & LIMB) % (divisor & LIMB);
        return (digits & LIMB) / (divisor & LIMB);
    }
    u64 quotient = 0, rest = left_over;
    for (int i = 0; i < 3; i++, digits <<= 8) {
        rest = ((rest << 8) + ((digits & LIMB) >> 16)) & LIMB;
        quotient = (quotient << 8) + rest / (divisor & LIMB);
        rest %= divisor & LIMB;
    }
    left_over = rest & LIMB;
    return quotient & LIMB;
}

/* Returns the quotient, and leaves the remainder in `left_over`. */
static NOINLINE u64 divide(u64 a, u64 b)
{
    u64 quotient = 0;
    left_over = 0;
    if (b <= 0xffff) {
        quotient = divide_limb(limb(a, 2), b) << 48;
        quotient += divide_limb(limb(a, 1), b) << 24;
        return quotient + divide_limb(limb(a, 0), b);
    }
    u64 doubles[64];
    unsigned count = 0;
    for (; b <= a; b += b) {
        doubles[count++] = b;
        if ((long)b < 0)
            break;
    }
    while (count & LIMB) {
        b = doubles[--count];
        quotient += quotient;
        if (a >= b) {
            a -= b;
            quotient++;
        }
    }
    left_over = a;
    return quotient;
}

u64 __eir_quotient(u64 a, u64 b)
{
    return a <= LIMB && b <= LIMB ? (a & LIMB) / (b & LIMB) : divide(a, b);
}

u64 __eir_remainder(u64 a, u64 b)
{
    if (a <= LIMB && b <= LIMB)
        return (a & LIMB) % (b & LIMB);
    divide(a, b);
    return left_over;
}

static inline u64 magnitude(long x)
{
    return x < 0 ? -(u64)x : (u64)x;
}

NOINLINE u64 __eir_quotient_signed(long a, long b)
{
    u64 quotient = __eir_quotient(magnitude(a), magnitude(b));
    return (a < 0) != (b < 0) ? -quotient : quotient;
}

NOINLINE u64 __eir_remainder_signed(long a, long b)
{
    u64 remainder = __eir_remainder(magnitude(a), magnitude(b));
    return a < 0 ? -remainder : remainder;
}

unsigned __eir_quotient_signed_32(unsigned a, unsigned b)
{
    return a <= LIMB && b <= LIMB ? (a & LIMB) / (b & LIMB) : (unsigned)__eir_quotient_signed((int)a, (int)b);
}

unsigned __eir_remainder_signed_32(unsigned a, unsigned b)
{
    return a <= LIMB && b <= LIMB ? (a & LIMB) % (b & LIMB) : (unsigned)__eir_remainder_signed((int)a, (int)b);
}

/* `width` is that of the operand in the program, 32 or 64. */

#define SHIFT_IN_STAGES(x, shift, count, width) \
    count = (count & LIMB) % (width & LIMB); \
    for (; (count & LIMB) >= 24; count -= 24) \
        x = x shift 24; \
    for (; (count & LIMB) >= 4; count -= 4) \
        x = x shift 4; \
    for (; count & LIMB; count--) \
        x = x shift 1; \
    return x

u64 __eir_shift_left(u64 x, u64 count, u64 width)
{
    SHIFT_IN_STAGES(x, <<, count, width);
}

u64 __eir_shift_right(u64 x, u64 count, u64 width)
{
    SHIFT_IN_STAGES(x, >>, count, width);
}

u64 __eir_shift_right_signed(long x, u64 count, u64 width)
{
    return x < 0 ? ~__eir_shift_right(~x, count, width) : __eir_shift_right(x, count, width);
}

u64 __eir_rotate(u64 x, u64 count, u64 width)
{
    return __eir_shift_left(x, count, width) | __eir_shift_right(x, -count, width);
}

u64 __eir_leading_zeros(u64 x, u64 width)
{
    for (u64 bit = 1; bit && bit <= x; bit += bit)
        width--;
    return width;
}

u64 __eir_trailing_zeros(u64 x)
{
    u64 count = 64;
    for (; x; x += x)
        count--;
    return count;
}

u64 __eir_count_ones(u64 x)
{
    u64 count = 0;
    for (; x; x += x)
        count += (long)x < 0;
    return count;
}

u64 __eir_swap_bytes(u64 x, u64 width)
{
    u64 swapped = 0;
    for (; width; width -= 8, x >>= 8)
        swapped = (swapped << 8) + (x & 255);
    return swapped;
}
