/* complex.h. Nearly all is computed in long double. The special values are those of C17 G.6, and the inverse
 * functions use the forms in Kahan's "Branch cuts for complex elementary functions", which need no case for the
 * cuts. */
#include "math/kernels.h"
#include <complex.h>

typedef long double complex number;

#define RE(z) (__real__(z))
#define IM(z) (__imag__(z))

static number times_i(number z) { return CMPLXL(-IM(z), RE(z)); }
static number over_i(number z) { return CMPLXL(IM(z), -RE(z)); }
static bool is_infinite(number z) { return isinf(RE(z)) || isinf(IM(z)); }

/* Beyond this size, 1 is nothing beside z^2. */
static bool is_large(number z)
{
    return isgreater(fabsl(RE(z)), 0x1p40) || isgreater(fabsl(IM(z)), 0x1p40);
}

long double creall(number z) { return RE(z); }
long double cimagl(number z) { return IM(z); }
long double cabsl(number z) { return hypotl(RE(z), IM(z)); }
long double cargl(number z) { return atan2l(IM(z), RE(z)); }
number conjl(number z) { return CMPLXL(RE(z), -IM(z)); }
number cprojl(number z) { return is_infinite(z) ? CMPLXL(INFINITY, copysignl(0, IM(z))) : z; }

number cexpl(number z)
{
    long double x = RE(z), y = IM(z);
    if (y == 0)
        return CMPLXL(expl(x), y);
    if (isinf(x) && !isfinite(y))
        return x < 0 ? CMPLXL(0, copysignl(0, y)) : CMPLXL(x, y - y);
    long double sine, cosine;
    sincosl(y, &sine, &cosine);
    long double size = expl(x);
    return CMPLXL(size * cosine, size * sine);
}

number clogl(number z)
{
    long double large = fmaxl(fabsl(RE(z)), fabsl(IM(z)));
    long double small = fminl(fabsl(RE(z)), fabsl(IM(z)));
    if (isunordered(RE(z), IM(z)) || large < 0.5 || large > 2)
        return CMPLXL(logl(cabsl(z)), cargl(z));
    /* Near the unit circle, |z|^2 - 1 needs every bit of the squares. */
    long double a = long_upper_half(large), a_rest = large - a;
    long double b = long_upper_half(small), b_rest = small - b;
    long double terms[] = {a * a, b * b, 2 * a * a_rest, 2 * b * b_rest, a_rest * a_rest, b_rest * b_rest};
    long double sum = -1, lost = 0;
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        long double next = sum + terms[i];
        lost += fabsl(sum) > fabsl(terms[i]) ? sum - next + terms[i] : terms[i] - next + sum;
        sum = next;
    }
    return CMPLXL(0.5L * log1pl(sum + lost), cargl(z));
}

number cpowl(number base, number exponent)
{
    return cexpl(exponent * clogl(base));
}

number csqrtl(number z)
{
    long double x = RE(z), y = IM(z);
    if (isinf(y))
        return CMPLXL(INFINITY, y);
    if (x == 0 && y == 0)
        return CMPLXL(0, y);
    long double scale = is_large(z) ? 0.25 : 4;
    long double larger = sqrtl((fabsl(x * scale) + hypotl(x * scale, y * scale)) / 2) / sqrtl(scale);
    long double smaller = fabsl(y) / (2 * larger);
    return signbit(x) ? CMPLXL(smaller, copysignl(larger, y)) : CMPLXL(larger, copysignl(smaller, y));
}

/* A product in which zero wins over infinity and NaN. */
static long double product(long double x, long double y)
{
    if (x == 0 || y == 0)
        return isnan(x) || isnan(y) ? 0 : copysignl(0, x) * copysignl(0, y);
    return x * y;
}

/* of_cosine cos y + i of_sine sin y, for z = x + iy. */
static number turn(long double of_cosine, long double of_sine, number z)
{
    long double y = IM(z);
    if (isinf(RE(z)) && !isfinite(y))
        return CMPLXL(INFINITY, y - y);
    long double sine, cosine;
    sincosl(y, &sine, &cosine);
    return CMPLXL(product(of_cosine, cosine), product(of_sine, sine));
}

number csinhl(number z) { return turn(sinhl(RE(z)), coshl(RE(z)), z); }
number ccoshl(number z) { return turn(coshl(RE(z)), sinhl(RE(z)), z); }

number ctanhl(number z)
{
    long double x = RE(z), y = IM(z);
    if (isinf(x) && !isfinite(y))
        return CMPLXL(copysignl(1, x), copysignl(0, y));
    long double sine, cosine;
    sincosl(y, &sine, &cosine);
    if (isgreater(fabsl(x), 30) && isfinite(y))
        return CMPLXL(copysignl(1, x), 4 * sine * cosine * expl(-2 * fabsl(x)));
    long double sinh_x = sinhl(x);
    long double divisor = sinh_x * sinh_x + cosine * cosine;
    return CMPLXL(x == 0 ? x : sinh_x * coshl(x) / divisor, y == 0 ? y : sine * cosine / divisor);
}

number csinl(number z) { return over_i(csinhl(times_i(z))); }
number ccosl(number z) { return ccoshl(times_i(z)); }
number ctanl(number z) { return over_i(ctanhl(times_i(z))); }

/* The size of the imaginary part of both asin z and acos z. Their real parts are angles with these two sides. */
static long double inverse_parts(number z, long double *sine, long double *cosine)
{
    *sine = RE(z);
    if (is_large(z)) {
        *cosine = fabsl(IM(z));
        return RE(clogl(CMPLXL(RE(z) / 2, IM(z) / 2))) + 2 * LN_2;
    }
    number below = csqrtl(CMPLXL(1 - RE(z), -IM(z)));
    number above = csqrtl(CMPLXL(1 + RE(z), IM(z)));
    *cosine = RE(z) == 0 ? 1 : fabsl(RE(below) * RE(above) - IM(below) * IM(above));
    return fabsl(asinhl(RE(below) * IM(above) - IM(below) * RE(above)));
}

number casinl(number z)
{
    long double sine, cosine;
    long double size = inverse_parts(z, &sine, &cosine);
    return CMPLXL(atan2l(sine, cosine), copysignl(size, IM(z)));
}

number cacosl(number z)
{
    long double sine, cosine;
    long double size = inverse_parts(z, &sine, &cosine);
    return CMPLXL(atan2l(cosine, sine), copysignl(size, -IM(z)));
}

number casinhl(number z) { return times_i(casinl(over_i(z))); }

number cacoshl(number z)
{
    number angle = cacosl(z);
    return CMPLXL(fabsl(IM(angle)), copysignl(RE(angle), IM(z)));
}

number catanhl(number z)
{
    long double x = fabsl(RE(z)), y = IM(z);
    long double re, im;
    if (is_large(z)) {
        long double size = cabsl(z);
        re = isinf(size) || x == 0 ? 0 : x / size / size;
        im = isnan(y) || (isnan(x) && !isinf(y)) ? NAN : copysignl(PI / 2, y) - (isinf(size) ? 0 : y / size / size);
    } else {
        re = x == 0 ? 0 : 0.25L * log1pl(4 * x / ((1 - x) * (1 - x) + y * y));
        im = 0.5L * atan2l(2 * y, (1 - x) * (1 + x) - y * y);
    }
    return CMPLXL(copysignl(re, RE(z)), im);
}

number catanl(number z) { return over_i(catanhl(times_i(z))); }

double creal(double complex z) { return RE(z); }
float crealf(float complex z) { return RE(z); }
double cimag(double complex z) { return IM(z); }
float cimagf(float complex z) { return IM(z); }
double cabs(double complex z) { return hypot(RE(z), IM(z)); }
float cabsf(float complex z) { return hypotf(RE(z), IM(z)); }
double carg(double complex z) { return atan2(IM(z), RE(z)); }
float cargf(float complex z) { return atan2f(IM(z), RE(z)); }
double complex conj(double complex z) { return CMPLX(RE(z), -IM(z)); }
float complex conjf(float complex z) { return CMPLXF(RE(z), -IM(z)); }
double complex cpow(double complex base, double complex exponent) { return cpowl(base, exponent); }
float complex cpowf(float complex base, float complex exponent) { return cpowl(base, exponent); }

/* Most calls, such as those of a Fourier transform, only turn an angle into a point on the unit circle. */
double complex cexp(double complex z)
{
    return RE(z) == 0 && isfinite(IM(z)) ? CMPLX(cos(IM(z)), sin(IM(z))) : (double complex)cexpl(z);
}

float complex cexpf(float complex z) { return cexp(z); }

#define NARROWED(name) \
    double complex name(double complex z) { return name##l(z); } \
    float complex name##f(float complex z) { return name##l(z); }

NARROWED(cproj)
NARROWED(clog)
NARROWED(csqrt)
NARROWED(csin)
NARROWED(ccos)
NARROWED(ctan)
NARROWED(csinh)
NARROWED(ccosh)
NARROWED(ctanh)
NARROWED(casin)
NARROWED(cacos)
NARROWED(catan)
NARROWED(casinh)
NARROWED(cacosh)
NARROWED(catanh)
