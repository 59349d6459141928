/* Exponentials, logarithms and powers of long doubles. The small end of each series is summed in double, which is
 * quicker and loses nothing there. */
#include "math/kernels.h"

/* exp(high + low) = 2^*scale * (the result's high + low), for |high + low| < 2^14. */
static struct long_pair exp_parts(long double high, long double low, int *scale)
{
    long n = nearest_integer((double)(high + low) * (128 * M_LOG2E));
    long double r = (high - n * (long double)(LN_2_HIGH / 128)) + (low - n * (long double)(LN_2_LOW / 128));
    double s = r;
    double cubic = s * (1.0 / 6 + s * (1.0 / 24 + s * (1.0 / 120 + s * (1.0 / 720 + s * (1.0 / 5040)))));
    const struct pair *step = &__exp_steps[n & 127];
    *scale = n >> 7;
    long double series = r + r * r * (0.5L + cubic);
    return (struct long_pair){step->high, step->low + (step->high + (long double)step->low) * series};
}

long double __exp_of_sum(long double high, long double low, int scale)
{
    if (__builtin_fabsl(high) > 16000)
        return high > 0 ? __overflow_error(1) : __underflow_error(1);
    int own_scale;
    struct long_pair parts = exp_parts(high, low, &own_scale);
    return scalbnl(parts.high + parts.low, own_scale + scale);
}

/* exp(x * (high + low)) */
static long double exp_of_product(long double x, long double high, long double low)
{
    if (!isfinite(x))
        return x == -INFINITY ? 0 : x + x;
    if (__builtin_fabsl(x * high) > 16000)
        return __exp_of_sum(x * high, 0, 0);
    struct long_pair product = long_product(x, high, low);
    return __exp_of_sum(product.high, product.low, 0);
}

long double expl(long double x)
{
    return exp_of_product(x, 1, 0);
}

long double exp2l(long double x)
{
    return exp_of_product(x, LN_2_HIGH, LN_2_LOW);
}

long double exp10l(long double x)
{
    return exp_of_product(x, 0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53);
}

long double expm1l(long double x)
{
    if (!isless(__builtin_fabsl(x), 50))
        return isless(x, 0) ? -1 : expl(x);
    if (__builtin_fabsl(x) < 0x1p-65)
        return x;
    int scale;
    struct long_pair parts = exp_parts(x, 0, &scale);
    long double factor = power_of_two(scale);
    return (parts.high * factor - 1) + parts.low * factor;
}

/* With x = 2^k (1 + r) 256/inverse, log x = k log 2 + step + r - r^2/2 + ... */
struct long_pair __log_as_sum(long double x)
{
    int exponent;
    uint64_t significand = unpack(x, &exponent);
    long double k = exponent + 63;
    int index = significand >> 56 & 127;
    long inverse = __log_inverses[index];
    long upper = (long)(significand >> 32) * inverse - (1l << 39);
    long lower = (long)(significand & 0xffffffff) * inverse;
    long double r = upper * 0x1p-39L + lower * 0x1p-71L;

    double s = r;
    double s2 = s * s;
    double far_terms = (0.2 - s * (1.0 / 6)) + s2 * (1.0 / 7 - s * 0.125)
                     + s2 * s2 * ((1.0 / 9 - s * 0.1) + s2 * (1.0 / 11 - s * (1.0 / 12)));
    long double r_upper = long_upper_half(r);
    long double half_square = 0.5L * r_upper * r_upper;
    long double base = k * LN_2_HIGH + __log_steps[index].high;
    long double linear = base + r;
    long double sum = linear - half_square;
    long double errors = (base - linear + r) + (linear - sum - half_square) - 0.5L * (r - r_upper) * (r + r_upper);
    long double tail = errors + (k * LN_2_LOW + __log_steps[index].low)
                     + r * r * r * (1.0L / 3 - r * (0.25L - s * far_terms));
    long double high = sum + tail;
    return (struct long_pair){high, sum - high + tail};
}

/* log(x) * (high + low) */
static long double scaled_log(long double x, double high, double low)
{
    if (x == 0)
        return __pole_error(-1);
    if (isless(x, 0))
        return __domain_error();
    if (!isfinite(x))
        return x + x;
    struct long_pair log = __log_as_sum(x);
    if (high == 1)
        return log.high;
    struct long_pair product = long_product(log.high, high, low);
    return product.high + (product.low + log.low * high);
}

long double logl(long double x)
{
    return scaled_log(x, 1, 0);
}

long double log2l(long double x)
{
    return scaled_log(x, 0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56);
}

long double log10l(long double x)
{
    return scaled_log(x, 0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
}

long double log1pl(long double x)
{
    if (!isgreater(x, -1) || x > 0x1p63)
        return logl(1 + x);
    if (__builtin_fabsl(x) < 0x1p-32)
        return x - 0.5L * x * x;
    long double sum = 1 + x;
    struct long_pair log = __log_as_sum(sum);
    return log.high + (log.low + (x - (sum - 1)) / sum);
}

enum parity __parity(long double x)
{
    if (x == 0 || __builtin_fabsl(x) >= 0x1p64)
        return EVEN;
    int exponent;
    uint64_t significand = unpack(x, &exponent);
    int lowest_bit = exponent + __builtin_ctzl(significand);
    return lowest_bit < 0 ? FRACTIONAL : lowest_bit == 0 ? ODD : EVEN;
}

long double powl(long double x, long double y)
{
    if (y == 0 || x == 1)
        return 1;
    if (isnan(x) || isnan(y))
        return x + y;
    long double base = __builtin_fabsl(x);
    enum parity parity = __parity(y);
    double sign = signbit(x) && parity == ODD ? -1 : 1;
    if (isinf(y))
        return base == 1 ? 1 : (base > 1) == (y > 0) ? INFINITY : 0;
    if (base == 0)
        return y < 0 ? __pole_error(sign) : sign * 0;
    if (isinf(base))
        return sign * (y < 0 ? 0 : INFINITY);
    if (x < 0 && parity == FRACTIONAL)
        return __domain_error();
    struct long_pair log = __log_as_sum(base);
    return sign * exp_of_product(y, log.high, log.low);
}
