#ifndef _TGMATH_H
#define _TGMATH_H

#include <complex.h>
#include <math.h>

/* An expression of the argument's type, where an integer counts as a double. */
#define __FLOATING(x) \
    _Generic((x), float: 0.0f, long double: 0.0L, float _Complex: (float _Complex)0, \
             double _Complex: (double _Complex)0, long double _Complex: (long double _Complex)0, default: 0.0)
#define __REAL(name, x) _Generic((x), float: name##f, double: name, long double: name##l)
#define __EITHER(name, x) \
    _Generic((x), float: name##f, double: name, long double: name##l, float _Complex: c##name##f, \
             double _Complex: c##name, long double _Complex: c##name##l)
#define __COMPLEX(name, x) __REAL(name, __real__ __FLOATING(x))

#define acos(x) __EITHER(acos, __FLOATING(x))(x)
#define asin(x) __EITHER(asin, __FLOATING(x))(x)
#define atan(x) __EITHER(atan, __FLOATING(x))(x)
#define acosh(x) __EITHER(acosh, __FLOATING(x))(x)
#define asinh(x) __EITHER(asinh, __FLOATING(x))(x)
#define atanh(x) __EITHER(atanh, __FLOATING(x))(x)
#define cos(x) __EITHER(cos, __FLOATING(x))(x)
#define sin(x) __EITHER(sin, __FLOATING(x))(x)
#define tan(x) __EITHER(tan, __FLOATING(x))(x)
#define cosh(x) __EITHER(cosh, __FLOATING(x))(x)
#define sinh(x) __EITHER(sinh, __FLOATING(x))(x)
#define tanh(x) __EITHER(tanh, __FLOATING(x))(x)
#define exp(x) __EITHER(exp, __FLOATING(x))(x)
#define log(x) __EITHER(log, __FLOATING(x))(x)
#define sqrt(x) __EITHER(sqrt, __FLOATING(x))(x)
#define pow(x, y) __EITHER(pow, __FLOATING(x) + __FLOATING(y))(x, y)
#define fabs(x) \
    _Generic(__FLOATING(x), float: fabsf, double: fabs, long double: fabsl, float _Complex: cabsf, \
             double _Complex: cabs, long double _Complex: cabsl)(x)

#define cbrt(x) __REAL(cbrt, __FLOATING(x))(x)
#define ceil(x) __REAL(ceil, __FLOATING(x))(x)
#define erf(x) __REAL(erf, __FLOATING(x))(x)
#define erfc(x) __REAL(erfc, __FLOATING(x))(x)
#define exp2(x) __REAL(exp2, __FLOATING(x))(x)
#define expm1(x) __REAL(expm1, __FLOATING(x))(x)
#define floor(x) __REAL(floor, __FLOATING(x))(x)
#define ilogb(x) __REAL(ilogb, __FLOATING(x))(x)
#define lgamma(x) __REAL(lgamma, __FLOATING(x))(x)
#define llrint(x) __REAL(llrint, __FLOATING(x))(x)
#define llround(x) __REAL(llround, __FLOATING(x))(x)
#define log10(x) __REAL(log10, __FLOATING(x))(x)
#define log1p(x) __REAL(log1p, __FLOATING(x))(x)
#define log2(x) __REAL(log2, __FLOATING(x))(x)
#define logb(x) __REAL(logb, __FLOATING(x))(x)
#define lrint(x) __REAL(lrint, __FLOATING(x))(x)
#define lround(x) __REAL(lround, __FLOATING(x))(x)
#define nearbyint(x) __REAL(nearbyint, __FLOATING(x))(x)
#define rint(x) __REAL(rint, __FLOATING(x))(x)
#define round(x) __REAL(round, __FLOATING(x))(x)
#define tgamma(x) __REAL(tgamma, __FLOATING(x))(x)
#define trunc(x) __REAL(trunc, __FLOATING(x))(x)
#define frexp(x, y) __REAL(frexp, __FLOATING(x))(x, y)
#define ldexp(x, y) __REAL(ldexp, __FLOATING(x))(x, y)
#define nexttoward(x, y) __REAL(nexttoward, __FLOATING(x))(x, y)
#define scalbn(x, y) __REAL(scalbn, __FLOATING(x))(x, y)
#define scalbln(x, y) __REAL(scalbln, __FLOATING(x))(x, y)
#define atan2(x, y) __REAL(atan2, __FLOATING(x) + __FLOATING(y))(x, y)
#define copysign(x, y) __REAL(copysign, __FLOATING(x) + __FLOATING(y))(x, y)
#define fdim(x, y) __REAL(fdim, __FLOATING(x) + __FLOATING(y))(x, y)
#define fmax(x, y) __REAL(fmax, __FLOATING(x) + __FLOATING(y))(x, y)
#define fmin(x, y) __REAL(fmin, __FLOATING(x) + __FLOATING(y))(x, y)
#define fmod(x, y) __REAL(fmod, __FLOATING(x) + __FLOATING(y))(x, y)
#define hypot(x, y) __REAL(hypot, __FLOATING(x) + __FLOATING(y))(x, y)
#define nextafter(x, y) __REAL(nextafter, __FLOATING(x) + __FLOATING(y))(x, y)
#define remainder(x, y) __REAL(remainder, __FLOATING(x) + __FLOATING(y))(x, y)
#define remquo(x, y, q) __REAL(remquo, __FLOATING(x) + __FLOATING(y))(x, y, q)
#define fma(x, y, z) __REAL(fma, __FLOATING(x) + __FLOATING(y) + __FLOATING(z))(x, y, z)

#define carg(x) __COMPLEX(carg, x)(x)
#define cimag(x) __COMPLEX(cimag, x)(x)
#define conj(x) __COMPLEX(conj, x)(x)
#define cproj(x) __COMPLEX(cproj, x)(x)
#define creal(x) __COMPLEX(creal, x)(x)

#endif
