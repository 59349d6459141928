/* The tables behind exp, log, sin, atan, asin, erf and gamma. */
#ifndef MATH_TABLES_H
#define MATH_TABLES_H

#include <stdint.h>

/* A number held more precisely than its type allows, as the sum of two parts. */
struct pair {
    double high, low;
};

struct long_pair {
    long double high, low;
};

/* 2^(n/128). */
extern const struct pair __exp_steps[128];

/* For z in the n-th 128th of [1, 2), z * inverse[n] / 256 is within 2^-7 of 1. The step is log(256 / inverse[n]); its
 * high part is a multiple of 2^-42. */
extern const unsigned short __log_inverses[128];
extern const struct pair __log_steps[128];

/* sin(n pi/64); the high part is a multiple of 2^-26. */
extern const struct pair __sin_steps[128];

/* The bits of 1/(2 pi), most significant first, starting 128 places before the point. */
extern const uint64_t __turns_per_radian[263];

/* A function's Taylor series around one point. */
struct expansion {
    struct pair value; /* the high part is a multiple of 2^-50 */
    struct pair slope; /* the high part has 26 bits */
    double higher[8];
};

/* Around n/64. */
extern const struct expansion __atan_steps[65], __asin_steps[33];

/* erfc(n/32), and the slope of erf there, whose high part has 26 bits. */
extern const struct pair __erfc_steps[193], __erf_slopes[193];

/* The coefficients of z, z^2 ... in lgamma(2 + z). From the eighth on, a double holds all that matters. */
extern const long double __log_gamma_series[7];
extern const double __log_gamma_tail[26];

/* The coefficients of 1/x, 1/x^3 ... in Stirling's series, and all but the first as doubles. */
extern const long double __stirling_series[11];
extern const double __stirling_tail[10];

/* The negative zeros of lgamma, downwards from -2.457, each as its distance from the nearest pole in three parts. */
extern const struct pair __log_gamma_zeros[39];
extern const double __log_gamma_zero_tails[39];

#endif
