/* The inverse trigonometric functions, all by way of atan2. */
#include "math/kernels.h"

/* pi/2 in two parts, the first a multiple of 2^-50 like the table's steps. */
#define HALF_PI_HIGH 0x1.921fb54442d18p+0
#define HALF_PI_LOW 0x1.1a62633145c07p-54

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
    double s2 = s * s;
    return t + t * (s2 * (-1.0 / 3 + s2 * (0.2 + s2 * (-1.0 / 7 + s2 * (1.0 / 9)))));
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

FROM_LONG_DOUBLE(asin)
FROM_LONG_DOUBLE(acos)
FROM_LONG_DOUBLE(atan)
FROM_LONG_DOUBLE_2(atan2)
