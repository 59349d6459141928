/* The inverse trigonometric functions, all by way of atan2. */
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
    *step = &__atan_steps[n];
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

/* The method of atan2l on pairs, for split sides of moderate size that are not negative. `leftwards` negates x. */
static double angle_of(struct pair y, struct pair x, bool leftwards)
{
    bool steep = y.high > x.high;
    struct pair small = y, large = x;
    if (steep) {
        small = x;
        large = y;
    }
    long n = nearest_integer(small.high / large.high * 64);
    double c = n * (1.0 / 64);
    struct pair t = quotient_of((struct pair){small.high - c * large.high, small.low - c * large.low},
                                (struct pair){large.high + c * small.high, large.low + c * small.low});
    double s = t.high + t.low;
    double rest = __atan_steps[n].low + t.low + s * series_tail(s * s);
    double quarters = steep ? 1 : leftwards ? 2 : 0;
    double direction = steep == leftwards ? 1 : -1;
    double base = quarters * HALF_PI_HIGH + direction * __atan_steps[n].high;
    struct pair angle = sum_of(base, direction * t.high, quarters * HALF_PI_LOW + direction * rest);
    return angle.high + angle.low;
}

double atan2(double y, double x)
{
    bool is_moderate = size_between(x, 0x1p-400, 0x1p400) && (size_between(y, 0x1p-400, 0x1p400) || y == 0);
    if (unlikely(!is_moderate))
        return __narrow(atan2l(y, x));
    return __builtin_copysign(angle_of(split(__builtin_fabs(y), 0), split(__builtin_fabs(x), 0), x < 0), y);
}

double atan(double x)
{
    return atan2(x, 1);
}

/* sqrt(1 - x^2), split, for x in [0, 1). */
ALWAYS_INLINE struct pair other_side(double x)
{
    double below = 1 - x, above = 1 + x;
    struct pair a = split(below, 1 - below - x), b = split(above, 1 - above + x);
    double root = square_root(below * above);
    double guess = upper_half(root);
    double excess = (a.high * b.high - guess * guess) + (a.high * b.low + a.low * above);
    return (struct pair){guess, excess / (guess + root)};
}

double asin(double x)
{
    double size = __builtin_fabs(x);
    if (unlikely(!size_between(x, 0, 1)))
        return asinl(x);
    return size < 0x1p-27 ? x : __builtin_copysign(angle_of(split(size, 0), other_side(size), false), x);
}

double acos(double x)
{
    double size = __builtin_fabs(x);
    if (unlikely(!size_between(x, 0, 1)))
        return acosl(x);
    return angle_of(other_side(size), split(size, 0), x < 0);
}

FLOAT_FROM_DOUBLE(asin)
FLOAT_FROM_DOUBLE(acos)
FLOAT_FROM_DOUBLE(atan)
FLOAT_FROM_DOUBLE_2(atan2)
