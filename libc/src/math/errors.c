/* How math functions fail: through errno and through the exception flags. The volatile variables keep the arithmetic
 * that raises the flags from being done at compile time. */
#include "math/kernels.h"

double __domain_error(void)
{
    volatile double zero = 0;
    errno = EDOM;
    return zero / zero;
}

double __pole_error(double sign)
{
    volatile double zero = 0;
    errno = ERANGE;
    return sign / zero;
}

long double __overflow_error(long double sign)
{
    volatile long double huge = LDBL_MAX;
    errno = ERANGE;
    return sign * huge * huge;
}

long double __underflow_error(long double sign)
{
    volatile long double tiny = LDBL_MIN;
    errno = ERANGE;
    return sign * tiny * tiny;
}

long double __check_long_range(long double result)
{
    if (result == 0 || isinf(result))
        errno = ERANGE;
    return result;
}

double __narrow(long double result)
{
    double narrowed = result;
    if (unlikely(narrowed == 0 || __builtin_fabs(narrowed) > DBL_MAX) && narrowed != result)
        errno = ERANGE;
    return narrowed;
}
