/* The gamma function and its logarithm. Small arguments step to a series around 2, large ones take Stirling's, and
 * negative ones are reflected: gamma(x) gamma(-x) = -pi / (x sin(pi x)). */
#include "math/kernels.h"

#define ROOT_TWO_PI 2.50662827463100050241577L
#define LOG_ROOT_TWO_PI 0.918938533204672741780330L
#define STIRLING_FROM 24

int signgam;

static long double polynomial(const long double *coefficients, int count, long double x)
{
    long double sum = 0;
    while (count > 0)
        sum = sum * x + coefficients[--count];
    return sum;
}

static long double stirling_correction(long double x)
{
    return polynomial(__stirling_series, COUNT_OF(__stirling_series), 1 / x / x) / x;
}

/* For x from -1/2 up, gamma(x) = exp(the result) * *factor. */
static long double step_to_series(long double x, long double *factor)
{
    long whole = nearest_integer(x);
    long double z = x - whole;
    *factor = whole == 0 ? 1 / (z * (z + 1)) : whole == 1 ? 1 / x : 1;
    for (long n = 2; n < whole; n++)
        *factor *= z + n;
    return z * polynomial(__log_gamma_series, COUNT_OF(__log_gamma_series), z);
}

/* For x from -1/2 up, gamma(x) = the result * *factor; neither overflows as soon as their product. */
static long double gamma_factors(long double x, long double *factor)
{
    if (x < STIRLING_FROM + 2)
        return expl(step_to_series(x, factor));
    *factor = powl(x, (x - 0.5L) / 2);
    return *factor * __exp_of_sum(-x, stirling_correction(x), 0) * ROOT_TWO_PI;
}

long double tgammal(long double x)
{
    if (isnan(x) || x == INFINITY)
        return x + x;
    if (x == 0)
        return __pole_error(copysignl(1, x));
    if (x < 0 && __parity(x) != FRACTIONAL)
        return -__domain_error();
    if (__builtin_fabsl(x) > 1800)
        return x > 0 ? __overflow_error(1) : __underflow_error(copysignl(1, __sin_pi(x)));
    long double factor;
    long double rest = gamma_factors(x > -0.5 ? x : -x, &factor);
    return __check_long_range(x > -0.5 ? rest * factor : -PI / (x * __sin_pi(x)) / rest / factor);
}

/* For x from -1/2 up. */
static long double log_gamma(long double x)
{
    if (x >= STIRLING_FROM)
        return __check_long_range((x - 0.5L) * (logl(x) - 1) + (LOG_ROOT_TWO_PI - 0.5L + stirling_correction(x)));
    if (__builtin_fabsl(x) < 0x1p-70)
        return -logl(__builtin_fabsl(x));
    long double factor;
    long double series = step_to_series(x, &factor);
    return x >= 0.5 && x < 1.5 ? series - logl(x) : series + logl(__builtin_fabsl(factor));
}

/* Near one of its zeros, reflection would leave only rounding errors of lgamma. So compute lgamma(x) - lgamma(zero)
 * instead, where every term is a multiple of their distance: step both up to Stirling's series, and subtract by
 * term. */
static long double log_gamma_near_zero(long double x)
{
    long pole = nearest_integer(x);
    int index = 2 * (-2 - pole) - (x > pole);
    struct pair zero = __log_gamma_zeros[index];
    long double distance = x - pole - zero.high - zero.low - __log_gamma_zero_tails[index];
    long double offset = (long double)zero.high + zero.low;

    long double y = STIRLING_FROM + offset;
    long double log_ratio = log1pl(distance / y);
    long double sum = (y - 0.5L) * log_ratio + distance * (logl(y + distance) - 1);
    long double power = 1 / y;
    for (int k = 0; k < (int)COUNT_OF(__stirling_series); k++) {
        sum += __stirling_series[k] * power * expm1l(-(2 * k + 1) * log_ratio);
        power /= y * y;
    }
    for (long n = STIRLING_FROM - 1; n >= pole; n--)
        sum -= log1pl(distance / (n + offset));
    return sum;
}

long double lgammal_r(long double x, int *sign)
{
    *sign = x == 0 && signbit(x) ? -1 : 1;
    if (!isfinite(x))
        return x * x;
    if (x <= 0 && __parity(x) != FRACTIONAL)
        return __pole_error(1);
    if (x > 0)
        return log_gamma(x);
    long double sine = __sin_pi(x);
    *sign = sine < 0 ? -1 : 1;
    if (x > -0.5)
        return log_gamma(x);
    long double result = logl(PI / __builtin_fabsl(x * sine)) - log_gamma(-x);
    return x < -2 && x > -21.5 && __builtin_fabsl(result) < 1 ? log_gamma_near_zero(x) : result;
}

double lgamma_r(double x, int *sign) { return __narrow(lgammal_r(x, sign)); }
float lgammaf_r(float x, int *sign) { return narrow_to_float(lgamma_r(x, sign)); }
long double lgammal(long double x) { return lgammal_r(x, &signgam); }

FROM_LONG_DOUBLE(lgamma)
FROM_LONG_DOUBLE(tgamma)
