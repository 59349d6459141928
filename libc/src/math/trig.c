/* Sine, cosine and tangent of doubles. An angle is n pi/64 + r, and sin(a + r) = sin a cos r + cos a sin r. */
#include "math/pairs.h"

/* pi/64 in three parts, the first two with 28 bits. */
#define STEP_HIGH 0x1.921fb54p-5
#define STEP_MIDDLE 0x1.10b461p-35
#define STEP_LOW 0x1.a62633145c06ep-63

struct angle {
    long steps;
    double upper, lower; /* r, the first part with 26 bits */
    double sine_tail;    /* sin r - r */
    double cosine_tail;  /* cos r - 1 */
};

static long reduce_exactly(double x, struct pair *r)
{
    struct long_pair rest;
    int steps = __reduce_angle(x, &rest);
    double sign = x < 0 ? -1 : 1;
    r->high = sign * rest.high;
    r->low = (sign * rest.high - r->high) + sign * rest.low;
    return x < 0 ? -steps : steps;
}

ALWAYS_INLINE void reduce(double x, struct angle *angle)
{
    double size = __builtin_fabs(x);
    long steps = nearest_integer((size < 0x1p20 ? x : 0) * (64 * M_1_PI));
    double first = x - steps * STEP_HIGH;
    double second = steps * STEP_MIDDLE;
    double high = first - second;
    double low = (first - high - second) - steps * STEP_LOW;
    /* Three parts of pi are too few for a huge angle, or for one that nearly cancels. */
    if (unlikely(size >= 0x1p20 || __builtin_fabs(high) < size * 0x1p-46)) {
        struct pair exact;
        steps = reduce_exactly(x, &exact);
        high = exact.high;
        low = exact.low;
    }
    double r = high + low;
    double r2 = r * r;
    angle->steps = steps;
    angle->upper = upper_half(high);
    angle->lower = high - angle->upper + low;
    angle->sine_tail = r * r2 * (-1.0 / 6 + r2 * (1.0 / 120 - r2 * (1.0 / 5040)));
    angle->cosine_tail = r2 * ((-0.5 + r2 * (1.0 / 24)) + r2 * r2 * (-1.0 / 720 + r2 * (1.0 / 40320)));
}

/* The sine of the angle turned by some steps more: the result plus *low. */
ALWAYS_INLINE double sine(const struct angle *angle, int turn, double *low)
{
    const struct pair *sin_a = &__sin_steps[(angle->steps + turn) & 127];
    const struct pair *cos_a = &__sin_steps[(angle->steps + turn + 32) & 127];
    double slope = cos_a->high * angle->upper;
    double high = sin_a->high + slope;
    *low = ((sin_a->high - high + slope) + (sin_a->low + cos_a->low * angle->upper))
         + ((cos_a->high + cos_a->low) * (angle->lower + angle->sine_tail)
            + (sin_a->high + sin_a->low) * angle->cosine_tail);
    return high;
}

enum { QUARTER_TURN = 32 };

static inline bool needs_reduction(double x)
{
    return size_between(x, 0x1p-27, INFINITY);
}

/* The result for an argument that is tiny, infinite or NaN. */
static double unreduced(double x, double if_tiny)
{
    if (isinf(x))
        return __domain_error();
    return isnan(x) ? x + x : if_tiny;
}

double sin(double x)
{
    if (unlikely(!needs_reduction(x)))
        return unreduced(x, x);
    struct angle angle;
    reduce(x, &angle);
    double low;
    double high = sine(&angle, 0, &low);
    return high + low;
}

double cos(double x)
{
    if (unlikely(!needs_reduction(x)))
        return unreduced(x, 1);
    struct angle angle;
    reduce(x, &angle);
    double low;
    double high = sine(&angle, QUARTER_TURN, &low);
    return high + low;
}

double tan(double x)
{
    if (unlikely(!needs_reduction(x)))
        return unreduced(x, x);
    struct angle angle;
    reduce(x, &angle);
    double sin_low, cos_low;
    long double sin_high = sine(&angle, 0, &sin_low);
    long double cos_high = sine(&angle, QUARTER_TURN, &cos_low);
    return (sin_high + sin_low) / (cos_high + cos_low);
}

void sincos(double x, double *sin_x, double *cos_x)
{
    *sin_x = sin(x);
    *cos_x = cos(x);
}

/* The same sum in plain doubles, which is plenty for a float below 2^20. */
static inline float float_sine(double x, int turn)
{
    long steps = nearest_integer(x * (64 * M_1_PI));
    double r = (x - steps * STEP_HIGH) - steps * (STEP_MIDDLE + STEP_LOW);
    double r2 = r * r;
    const struct pair *sin_a = &__sin_steps[(steps + turn) & 127];
    const struct pair *cos_a = &__sin_steps[(steps + turn + QUARTER_TURN) & 127];
    return (sin_a->high + sin_a->low) * (1 + r2 * (-0.5 + r2 * (1.0 / 24)))
         + (cos_a->high + cos_a->low) * r * (1 + r2 * (-1.0 / 6 + r2 * (1.0 / 120)));
}

float sinf(float x) { return size_between(x, 0x1p-27, 0x1p20) ? float_sine(x, 0) : (float)sin(x); }
float cosf(float x) { return size_between(x, 0, 0x1p20) ? float_sine(x, QUARTER_TURN) : (float)cos(x); }

void sincosf(float x, float *sin_x, float *cos_x)
{
    *sin_x = sinf(x);
    *cos_x = cosf(x);
}

FLOAT_FROM_DOUBLE(tan)
