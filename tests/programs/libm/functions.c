#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

static volatile double one = 1; /* keeps the calls from being folded */

#define SHOW(call) \
    do { \
        errno = 0; \
        double result = call; \
        printf("%s = %.15g%s\n", #call, result, errno == EDOM ? " EDOM" : errno == ERANGE ? " ERANGE" : ""); \
    } while (0)

int main(void)
{
    SHOW(exp(one));
    SHOW(exp(one * 710));
    SHOW(exp(one * -745));
    SHOW(expf(one * -200));
    SHOW(log(one * 0));
    SHOW(log(-one));
    SHOW(log2(-one));
    SHOW(log10(-one));
    SHOW(log1p(-2 * one));
    SHOW(sqrt(-one));
    SHOW(asin(2 * one));
    SHOW(acosh(0 * one));
    SHOW(atanh(2 * one));
    SHOW(tgamma(-one));
    SHOW(fmod(one, 0));
    SHOW(sin(one * INFINITY));
    SHOW(pow(-8 * one, 0.5));
    SHOW(pow(-2 * one, 3));
    SHOW(pow(10 * one, 22) - 1e22);
    SHOW(log10(1000 * one) - 3);
    SHOW(log2(0x1p-1074 * one));
    SHOW(sin(1e22 * one));
    SHOW(cos(0x1.6ac5b262ca1ffp+849 * one)); /* the double that is closest to a multiple of pi/2 */
    SHOW(tan(M_PI_2 * one));
    SHOW(sinl(LDBL_MAX * one));
    SHOW(atan2(-0.0 * one, -1));
    SHOW(fmod(DBL_MAX * one, 7));
    SHOW(remainder(7 * one, 2));
    SHOW(fma(0.1 * one, 10, -1));
    SHOW(round(0.49999999999999994 * one));
    SHOW(ceil(-0.5 * one));
    SHOW(cbrt(27 * one) - 3);
    SHOW(hypot(3e300 * one, 4e300));
    SHOW(tgamma(21 * one) - 2432902008176640000.0);
    SHOW(lgamma(-2.4570247382208006 * one));
    SHOW(erfc(5 * one));
    SHOW(j0(one));
    SHOW(j1(-30 * one));
    SHOW(jn(50, 30 * one));
    SHOW(y0(3 * one));
    SHOW(yn(5, 40 * one));
    SHOW(y1(0 * one));

    fesetround(FE_UPWARD);
    printf("%d %.2f %g %g\n", fegetround() == FE_UPWARD, 1.001 * one, rint(2.1 * one), nearbyint(-2.9 * one));
    fesetround(FE_TONEAREST);
    fenv_t saved;
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_OVERFLOW);
    feholdexcept(&saved);
    printf("%d", fetestexcept(FE_OVERFLOW));
    feraiseexcept(FE_INVALID);
    feupdateenv(&saved);
    printf(" %d\n", fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO));
}
