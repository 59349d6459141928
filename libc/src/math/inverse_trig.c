/* The inverse trigonometric functions. For long double, all go by way of atan2. */
#include "math/pairs.h"

/* pi/2 in two parts, the first a multiple of 2^-50 like the table's steps. */
#define HALF_PI_HIGH 0x1.921fb54442d18p+0
#define HALF_PI_LOW 0x1.1a62633145c07p-54

/* atan(t) / t - 1, from t^2. */
static inline double series_tail(double t2)
{
    return t2 * (-1.0 / 3 + t2 * (0.2 + t2 * (-1.0 / 7 + t2 * (1.0 / 9))));
}

/* atan(small / large) = atan c + atan t, where c is the nearest 64th and t = (small - c large) / (large + c small).
 * Returns atan t, and sets *step to atan c. */
static long double octant_angle(long double small, long double large, const struct pair **step)
{
    long double t = small / large;
    long n = nearest_integer((double)t * 64);
    *step = &__atan_steps[n].value;
    if (n != 0) {
        double c = n / 64.0;
        long double upper = long_upper_half(large);
        t = (small - c * upper - c * (large - upper)) / (large + c * small);
    }
    double s = t;
    return t + t * series_tail(s * s);
}

long double atan2l(long double y, long double x)
{
    if (isnan(x) || isnan(y))
        return x + y;
    long double small = __builtin_fabsl(y);
    long double large = __builtin_fabsl(x);
    bool steep = small > large;
    if (steep) {
        small = large;
        large = __builtin_fabsl(y);
    }
    if (unlikely(large > 0x1p16000L || large < 0x1p-16000L)) {
        long double scale = large > 1 ? 0x1p-100 : 0x1p100;
        bool no_ratio = large == 0 || isinf(large);
        small = no_ratio ? small > LDBL_MAX : small * scale;
        large = no_ratio ? 1 : large * scale;
    }
    const struct pair *step;
    long double rest = octant_angle(small, large, &step);

    /* The angle is measured from the nearest axis, forwards or backwards. */
    double quarters = steep ? 1 : signbit(x) ? 2 : 0;
    double direction = steep == !!signbit(x) ? 1 : -1;
    long double angle = (quarters * HALF_PI_HIGH + direction * step->high)
                      + ((quarters * HALF_PI_LOW + direction * step->low) + direction * rest);
    if (unlikely(angle == 0) && y != 0 && !isinf(x))
        errno = ERANGE;
    return signbit(y) ? -angle : angle;
}

long double atanl(long double x)
{
    return atan2l(x, 1);
}

long double asinl(long double x)
{
    if (isgreater(__builtin_fabsl(x), 1))
        return -__domain_error();
    return atan2l(x, sqrtl((1 - x) * (1 + x)));
}

long double acosl(long double x)
{
    if (isgreater(__builtin_fabsl(x), 1))
        return -__domain_error();
    return atan2l(sqrtl((1 - x) * (1 + x)), x);
}

/* quarters * pi/2 + factor * f(x), for the function in the table, a split x and a factor that is a power of two. */
ALWAYS_INLINE double angle_from(const struct expansion *table, struct pair x, double quarters, double factor)
{
    long n = nearest_integer(x.high * 64);
    const struct expansion *step = &table[n];
    const double *c = step->higher;
    double upper = x.high - n * (1.0 / 64);
    double d = upper + x.low, d2 = d * d;
    double higher = (c[0] + d * c[1]) + d2 * (c[2] + d * c[3]) + d2 * d2 * ((c[4] + d * c[5]) + d2 * (c[6] + d * c[7]));
    double rest = (step->value.low + step->slope.high * x.low + step->slope.low * d) + d2 * higher;
    double base = quarters * HALF_PI_HIGH + factor * step->value.high;
    double linear = factor * step->slope.high * upper;
    double sum = base + linear;
    return sum + ((base - sum + linear + quarters * HALF_PI_LOW) + factor * rest);
}

double atan2(double y, double x)
{
    if (unlikely(!size_between(x, 0x1p-400, 0x1p400) || (!size_between(y, 0x1p-400, 0x1p400) && y != 0)))
        return __narrow(atan2l(y, x));
    double small = __builtin_fabs(y), large = __builtin_fabs(x);
    double direction = __builtin_copysign(1, x), quarters = 1 - direction;
    if (small > large) {
        small = large;
        large = __builtin_fabs(y);
        quarters = 1;
        direction = -direction;
    }
    double inverse = 1 / large, large_upper = upper_half(large);
    double upper = upper_half(small * inverse);
    struct pair ratio = {upper, (small - upper * large_upper - upper * (large - large_upper)) * inverse};
    return __builtin_copysign(angle_from(__atan_steps, ratio, quarters, direction), y);
}

double atan(double x)
{
    return atan2(x, 1);
}

/* quarters * pi/2 + factor * asin x, for x in [0, 1). Towards 1, asin x = pi/2 - 2 asin(sqrt((1 - x) / 2)). */
static double from_sine(double x, double quarters, double factor)
{
    struct pair sine = {upper_half(x), x - upper_half(x)};
    if (x > 0.5) {
        sine = root_of((struct pair){0.5 - 0.5 * x, 0});
        quarters += factor;
        factor *= -2;
    }
    return angle_from(__asin_steps, sine, quarters, factor);
}

double asin(double x)
{
    double size = __builtin_fabs(x);
    if (unlikely(!size_between(x, 0, 1)))
        return asinl(x);
    return size < 0x1p-27 ? x : __builtin_copysign(from_sine(size, 0, 1), x);
}

double acos(double x)
{
    if (unlikely(!size_between(x, 0, 1)))
        return acosl(x);
    return from_sine(__builtin_fabs(x), 1, __builtin_copysign(1, -x));
}

FLOAT_FROM_DOUBLE(asin)
FLOAT_FROM_DOUBLE(acos)
FLOAT_FROM_DOUBLE(atan)
FLOAT_FROM_DOUBLE_2(atan2)
