/* (a + bi) times or over (c + di), under libgcc's names. As C17 G.5.1 asks, a number with an infinite part counts as
 * infinite even if its other part is NaN, so a result that came out all NaN is looked at again. */
#include "math/kernels.h"
#include <complex.h>

/* Keeps only the direction of an infinite number, and returns whether it was one. */
static bool to_direction(long double *re, long double *im)
{
    if (!isinf(*re) && !isinf(*im))
        return false;
    *re = copysignl(isinf(*re) != 0, *re);
    *im = copysignl(isinf(*im) != 0, *im);
    return true;
}

static long double nan_to_zero(long double x)
{
    return isnan(x) ? copysignl(0, x) : x;
}

static long double complex recover_product(long double a, long double b, long double c, long double d, bool overflow)
{
    if (!(to_direction(&a, &b) | to_direction(&c, &d) | overflow))
        return CMPLXL(a * c - b * d, a * d + b * c);
    a = nan_to_zero(a);
    b = nan_to_zero(b);
    c = nan_to_zero(c);
    d = nan_to_zero(d);
    return CMPLXL(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

#define DEFINE_PRODUCT(name, type) \
    type complex name(type a, type b, type c, type d) \
    { \
        type re = a * c - b * d; \
        type im = a * d + b * c; \
        if (likely(!isnan(re) || !isnan(im))) \
            return __builtin_complex(re, im); \
        return recover_product(a, b, c, d, isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c)); \
    }

DEFINE_PRODUCT(__mulsc3, float)
DEFINE_PRODUCT(__muldc3, double)
DEFINE_PRODUCT(__mulxc3, long double)

/* Smith's method: dividing through by the divisor's larger part keeps its square from overflowing. */
#define DEFINE_QUOTIENT(name, type) \
    static type complex name(type a, type b, type c, type d) \
    { \
        bool turned = __builtin_fabsl(c) < __builtin_fabsl(d); \
        type ratio = turned ? c / d : d / c; \
        type divisor = turned ? c * ratio + d : d * ratio + c; \
        type re = turned ? a * ratio + b : b * ratio + a; \
        type im = turned ? b * ratio - a : b - a * ratio; \
        return __builtin_complex(re / divisor, im / divisor); \
    }

DEFINE_QUOTIENT(double_quotient, double)
DEFINE_QUOTIENT(long_quotient, long double)

#define is_moderate(x) ((x) == 0 || ((x) > -0x1p300 && (x) < 0x1p300 && ((x) > 0x1p-300 || (x) < -0x1p-300)))

/* ac + bd = the result * 2^*exponent, for finite numbers of any size. */
static long double scaled_dot(long double a, long double b, long double c, long double d, int *exponent)
{
    int exponents[4];
    long double ac = frexpl(a, &exponents[0]) * frexpl(c, &exponents[1]);
    long double bd = frexpl(b, &exponents[2]) * frexpl(d, &exponents[3]);
    int first = exponents[0] + exponents[1], second = exponents[2] + exponents[3];
    *exponent = bd == 0 || (ac != 0 && first > second) ? first : second;
    return scalbnl(ac, first - *exponent) + scalbnl(bd, second - *exponent);
}

/* The schoolbook formula, with the exponents kept apart so that only the result can leave the range. */
static long double complex scaled_quotient(long double a, long double b, long double c, long double d)
{
    int saved_errno = errno, exponent, re_exponent, im_exponent;
    long double divisor = scaled_dot(c, d, c, d, &exponent);
    long double re = scaled_dot(a, b, c, d, &re_exponent) / divisor;
    long double im = scaled_dot(b, -a, c, d, &im_exponent) / divisor;
    long double complex quotient = CMPLXL(scalbnl(re, re_exponent - exponent), scalbnl(im, im_exponent - exponent));
    errno = saved_errno;
    return quotient;
}

long double complex __divxc3(long double a, long double b, long double c, long double d)
{
    bool is_extreme = !is_moderate(a) || !is_moderate(b) || !is_moderate(c) || !is_moderate(d);
    if (is_extreme && isfinite(a) && isfinite(b) && isfinite(c) && isfinite(d) && (c != 0 || d != 0))
        return scaled_quotient(a, b, c, d);
    long double complex quotient = long_quotient(a, b, c, d);
    if (!isnan(__real__ quotient) || !isnan(__imag__ quotient))
        return quotient;
    if (c == 0 && d == 0)
        return CMPLXL(copysignl(INFINITY, c) * a, copysignl(INFINITY, c) * b);
    if (isfinite(c) && isfinite(d) && to_direction(&a, &b))
        return CMPLXL(INFINITY * (a * c + b * d), INFINITY * (b * c - a * d));
    if (isfinite(a) && isfinite(b) && to_direction(&c, &d))
        return CMPLXL(0 * (a * c + b * d), 0 * (b * c - a * d));
    return quotient;
}

/* Ordinary quotients are rounded step by step as gcc's are; extreme ones are scaled. */
double complex __divdc3(double a, double b, double c, double d)
{
    if (is_moderate(a) && is_moderate(b) && is_moderate(c) && is_moderate(d) && (c != 0 || d != 0))
        return double_quotient(a, b, c, d);
    return __divxc3(a, b, c, d);
}

float complex __divsc3(float a, float b, float c, float d)
{
    return __divdc3(a, b, c, d);
}
