/* What the math library's files share.
 *
 * The common functions have a double version that works in SSE registers, with a table to make the argument small, a
 * few terms of a Taylor series, and sums ordered so that only the last one rounds visibly. Their extreme arguments,
 * and the rarer functions, go to the long double version: eleven spare bits absorb the error of a plain formula.
 * Most float functions are double ones, narrowed. The x87's own transcendental instructions are never used, so
 * results are the same on every processor and in the emulator. */
#ifndef MATH_KERNELS_H
#define MATH_KERNELS_H

#include "internal/libc.h"
#include <errno.h>
#include <float.h>
#include <math.h>

#include "math/bits.h"
#include "math/tables.h"

#define PI 3.14159265358979323846264L
#define LN_2 0.693147180559945309417232L

/* log 2 in two parts, the first a multiple of 2^-42 like the steps of the logarithm's table. */
#define LN_2_HIGH 0x1.62e42fefa38p-1
#define LN_2_LOW 0x1.ef35793c7673p-45

/* Each sets errno, raises its exception and returns its result. */
double __domain_error(void);        /* NaN */
double __pole_error(double sign);   /* infinity */
long double __overflow_error(long double sign);
long double __underflow_error(long double sign);

/* For results whose true value is finite and not zero. */
static inline double check_range(double result)
{
    if (unlikely(result == 0 || __builtin_fabs(result) > DBL_MAX))
        errno = ERANGE;
    return result;
}

long double __check_long_range(long double result);

/* Conversions that set errno when the narrower type's range is left. */
double __narrow(long double result);

static inline float narrow_to_float(double result)
{
    float narrowed = result;
    if (unlikely(narrowed == 0 || __builtin_fabsf(narrowed) > FLT_MAX) && narrowed != result)
        errno = ERANGE;
    return narrowed;
}

/* The leading 26 bits (32 for long double): the product of two such numbers is exact. */
static inline double upper_half(double x)
{
    return from_bits(bits_of(x) & -(1l << 27));
}

static inline long double long_upper_half(long double x)
{
    union long_double_shape shape;
    shape.value = x;
    shape.significand &= -(1l << 32);
    return shape.value;
}

/* The nearest integer, whatever the rounding direction, for x above -2^30 and below 2^30. */
static inline long nearest_integer(double x)
{
    return (long)(x + (0x1p30 + 0.5)) - (1l << 30);
}

/* x * (high + low), with about 30 bits to spare. */
static inline struct long_pair long_product(long double x, long double high, long double low)
{
    long double x_upper = long_upper_half(x);
    long double high_upper = long_upper_half(high);
    return (struct long_pair){x_upper * high_upper, (x - x_upper) * high_upper + x * (high - high_upper + low)};
}

/* exp(high + low) * 2^scale, for finite arguments with |low| well below 1 or below |high|. Sets errno. */
long double __exp_of_sum(long double high, long double low, int scale);

/* log x with about 14 bits to spare, for finite x above zero. */
struct long_pair __log_as_sum(long double x);

/* Writes |x| as n pi/64 + *rest, exactly enough for any finite x from 2^-7 up. Returns n modulo 128. */
int __reduce_angle(long double x, struct long_pair *rest);

/* sin(pi x) for finite x. */
long double __sin_pi(long double x);

/* 0 if x is no integer, 1 if it is odd, 2 if it is even or infinite. */
enum parity { FRACTIONAL, ODD, EVEN };
enum parity __parity(long double x);

/* The functions that are only a wider one, narrowed. */
#define FLOAT_FROM_DOUBLE(name) \
    float name##f(float x) { return narrow_to_float(name(x)); }
#define FLOAT_FROM_DOUBLE_2(name) \
    float name##f(float x, float y) { return narrow_to_float(name(x, y)); }

#endif
