/* The gamma function and its logarithm. Small arguments step to a series around 2, large ones take Stirling's, and
 * negative ones are reflected: gamma(x) gamma(-x) = -pi / (x sin(pi x)). */
#include "math/pairs.h"

#define ROOT_TWO_PI 2.50662827463100050241577L
#define LOG_ROOT_TWO_PI 0.918938533204672741780330L
#define STIRLING_FROM 24

int signgam;

/* For an even count. The even and odd terms are summed side by side, as neither waits for the other. */
static inline double polynomial(const double *coefficients, int count, double x)
{
    double square = x * x, even = 0, odd = 0;
    while ((count -= 2) >= 0) {
        even = even * square + coefficients[count];
        odd = odd * square + coefficients[count + 1];
    }
    return even + x * odd;
}

static inline long double stirling_correction(long double x)
{
    double inverse = x < 0x1p32 ? 1 / (double)x : 0, square = inverse * inverse;
    return __stirling_series[0] / x + inverse * square * polynomial(__stirling_tail, COUNT_OF(__stirling_tail), square);
}

/* For x from -1/2 up, gamma(x) = exp(the result) * *factor. */
static long double step_to_series(long double x, long double *factor)
{
    long whole = nearest_integer(x);
    long double z = x - whole;
    *factor = whole == 0 ? 1 / (z * (z + 1)) : whole == 1 ? 1 / x : 1;
    for (long n = 2; n < whole; n++)
        *factor *= z + n;
    long double sum = polynomial(__log_gamma_tail, COUNT_OF(__log_gamma_tail), z);
    for (int k = COUNT_OF(__log_gamma_series); k-- > 0;)
        sum = sum * z + __log_gamma_series[k];
    return z * sum;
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

/* log_gamma for a double of moderate size above zero. */
static struct pair log_gamma_as_pair(double x)
{
    if (x < 10) {
        long double factor;
        long double series = step_to_series(x, &factor);
        bool is_inverse = x >= 0.5 && x < 1.5;
        double high = is_inverse ? x : factor;
        struct pair logarithm = __log_of_pair((struct pair){high, is_inverse ? 0 : factor - high});
        long double sum = series + (is_inverse ? -1 : 1) * ((long double)logarithm.high + logarithm.low);
        return (struct pair){sum, sum - (double)sum};
    }
    struct pair logarithm = __log_of_pair((struct pair){x, 0});
    struct pair a = split(x - 0.5, 0), b = split(logarithm.high - 1, logarithm.low);
    long double rest = LOG_ROOT_TWO_PI - 0.5L + stirling_correction(x);
    double rest_high = rest, rest_low = rest - rest_high;
    struct pair sum = sum_of(a.high * b.high, rest_high, rest_low + a.low * b.high + (x - 0.5) * b.low);
    return sum_of(sum.high, sum.low, 0);
}

double lgamma_r(double x, int *sign)
{
    if (unlikely(!size_between(x, 0x1p-60, 0x1p50) || x < 0))
        return __narrow(lgammal_r(x, sign));
    struct pair result = log_gamma_as_pair(x);
    *sign = 1;
    return result.high + result.low;
}

double tgamma(double x)
{
    if (unlikely(!size_between(x, 0x1p-6, 171) || x < 0))
        return __narrow(tgammal(x));
    return __exp_of_pair(log_gamma_as_pair(x));
}

float lgammaf_r(float x, int *sign) { return narrow_to_float(lgamma_r(x, sign)); }
long double lgammal(long double x) { return lgammal_r(x, &signgam); }
double lgamma(double x) { return lgamma_r(x, &signgam); }

FLOAT_FROM_DOUBLE(lgamma)
FLOAT_FROM_DOUBLE(tgamma)
