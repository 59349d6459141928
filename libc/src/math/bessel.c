/* Bessel functions of integer order. The error is small beside the size of the oscillation, not beside the result:
 * close to a zero, few digits are right. */
#include "math/kernels.h"

#define EULER_GAMMA 0.577215664901532860606512L
#define ASYMPTOTIC_FROM 25

/* Orders 0 and 1 of both kinds. */
struct bessel {
    long double j[2], y[2];
};

/* Hankel's expansion: an amplitude P + iQ, which is a series in i/x, times a wave. */
static void expand(long double x, struct bessel *low)
{
    long double sine, cosine;
    sincosl(x, &sine, &cosine);
    for (int order = 0; order < 2; order++) {
        long double amplitude[2] = {1, 0}, term = 1;
        for (int k = 1; k < 2 * ASYMPTOTIC_FROM && __builtin_fabsl(term) > 0x1p-70; k++) {
            term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
            amplitude[k & 1] += k & 2 ? -term : term;
        }
        long double wave_cos = order ? sine - cosine : sine + cosine;
        long double wave_sin = order ? -sine - cosine : sine - cosine;
        low->j[order] = (amplitude[0] * wave_cos - amplitude[1] * wave_sin) / sqrtl(PI * x);
        low->y[order] = (amplitude[0] * wave_sin + amplitude[1] * wave_cos) / sqrtl(PI * x);
    }
}

/* Miller's method: recur downwards from an order where J is negligible, and scale so that J0 + 2 J2 + 2 J4 ... is 1.
 * Neumann's series give Y from the same terms. Returns J of the given order. */
static long double recur_downwards(long order, long double x, struct bessel *low)
{
    long top = order > x ? order : x;
    long double above = 0, here = 0x1p-16000L, wanted = 0, total = 0, neumann[2] = {0, 0};
    for (long n = top + (x < 0x1p-40 ? 2 : 20 + 16 * cbrt(top)); n > 0; n--) {
        long k = n / 2;
        wanted = n == order ? here : wanted;
        total += n & 1 ? 0 : 2 * here;
        if (k > 0)
            neumann[n & 1] += (k & 1 ? -here : here) / k * (n & 1 ? n / (k + 1.0L) : 2);
        long double below = 2 * n / x * here - above;
        above = here;
        here = below;
        if (__builtin_fabsl(here) > 0x1p14000L)
            return 0; /* far too small for a double */
    }
    total += here;
    long double logarithm = logl(x / 2) + EULER_GAMMA;
    low->j[0] = here / total;
    low->j[1] = above / total;
    low->y[0] = 2 / PI * (logarithm * low->j[0] - neumann[0] / total);
    low->y[1] = 2 / PI * ((logarithm - 1) * low->j[1] - low->j[0] / x - neumann[1] / total);
    return order == 0 ? low->j[0] : wanted / total;
}

static long double recur_upwards(long order, long double x, const long double *low)
{
    long double here = low[0], above = low[1];
    for (long n = 1; n <= order && __builtin_fabsl(here) < 0x1p2000L; n++) {
        long double next = 2 * n / x * above - here;
        here = above;
        above = next;
    }
    return here;
}

double jn(int n, double x)
{
    long order = n < 0 ? -(long)n : n;
    double sign = (n & 1) && (n < 0) != !!signbit(x) ? -1 : 1;
    x = __builtin_fabs(x);
    if (x == 0 || !isfinite(x))
        return isnan(x) ? x + x : sign * (x == 0 && n == 0);
    struct bessel low;
    if (x < ASYMPTOTIC_FROM || order > x)
        return check_range(sign * recur_downwards(order, x, &low));
    expand(x, &low);
    return sign * recur_upwards(order, x, low.j);
}

double yn(int n, double x)
{
    double sign = n < 0 && (n & 1) ? -1 : 1;
    if (!isgreater(x, 0))
        return isnan(x) ? x + x : x == 0 ? __pole_error(-sign) : __domain_error();
    if (isinf(x))
        return 0;
    struct bessel low;
    if (x < ASYMPTOTIC_FROM)
        recur_downwards(0, x, &low);
    else
        expand(x, &low);
    return __narrow(sign * recur_upwards(n < 0 ? -(long)n : n, x, low.y));
}

double j0(double x) { return jn(0, x); }
double j1(double x) { return jn(1, x); }
double y0(double x) { return yn(0, x); }
double y1(double x) { return yn(1, x); }
