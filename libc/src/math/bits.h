/* Floating-point numbers taken apart, and put together again with one correct rounding. */
#ifndef MATH_BITS_H
#define MATH_BITS_H

#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 uint128;

#define SIGN_BIT 0x8000000000000000ul
#define FRACTION_BITS 0x000ffffffffffffful
#define INFINITY_BITS 0x7ff0000000000000ul
#define LONG_DOUBLE_BIAS 16383

union double_shape {
    double value;
    uint64_t bits;
};

union long_double_shape {
    long double value;
    struct {
        uint64_t significand; /* with its leading bit, unlike a double's */
        uint16_t sign_and_exponent;
    };
};

static inline uint64_t bits_of(double x)
{
    union double_shape shape;
    shape.value = x;
    return shape.bits;
}

static inline double from_bits(uint64_t bits)
{
    union double_shape shape;
    shape.bits = bits;
    return shape.value;
}

/* 2^n, for n in the type's normal range. */
static inline double power_of_two(long n)
{
    return from_bits((uint64_t)(n + 1023) << 52);
}

static inline long double long_power_of_two(int n)
{
    union long_double_shape shape;
    shape.significand = SIGN_BIT;
    shape.sign_and_exponent = n + LONG_DOUBLE_BIAS;
    return shape.value;
}

/* For finite x other than zero: |x| = significand * 2^*exponent, and the significand's top bit is set. */
static inline uint64_t unpack(long double x, int *exponent)
{
    union long_double_shape shape;
    shape.value = x;
    int biased = shape.sign_and_exponent & 0x7fff;
    int zeros = __builtin_clzl(shape.significand);
    *exponent = (biased ? biased : 1) - LONG_DOUBLE_BIAS - 63 - zeros;
    return shape.significand << zeros;
}

/* Divides *remainder * 2^64 + low by a divisor above *remainder: one step of long division. */
static inline uint64_t divide_step(uint64_t *remainder, uint64_t low, uint64_t divisor)
{
    uint64_t high = *remainder;
#ifdef FOR_EIR
    for (int bit = 0; bit < 64; bit++) {
        int overflows = (int64_t)high < 0;
        high += high + ((int64_t)low < 0);
        low += low;
        if (overflows || high >= divisor) {
            high -= divisor;
            low++;
        }
    }
#else
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
#endif
    *remainder = high;
    return low;
}

/* The current rounding direction, as one of fenv.h's FE_ values. */
static inline int rounding_direction(void)
{
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    return control & 0xc00;
}

/* Whether a magnitude that is cut short goes up to the next one. `half` is set if at least half a unit was cut off,
 * and `rest` if what was cut off is neither nothing nor exactly half. */
static inline bool rounds_away(bool negative, bool odd, bool half, bool rest)
{
    enum { TO_NEAREST = 0, DOWNWARD = 0x400, UPWARD = 0x800 };
    int direction = rounding_direction();
    if (direction == TO_NEAREST)
        return half & (rest | odd);
    return (half | rest) && direction == (negative ? DOWNWARD : UPWARD);
}

/* Rounds significand * 2^exponent to the type with `precision` bits (FLT_, DBL_ or LDBL_MANT_DIG), raising the
 * exceptions that arithmetic would. A caller that has dropped bits sets the lowest one, and keeps at least 66.
 * Sets *error, if given, to ERANGE on overflow or underflow. */
long double __round_to_precision(bool negative, uint128 significand, long exponent, int precision, int *error);

#endif
