/* The tables behind exp, log, sin, atan and gamma. Each serves every floating type. */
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

/* atan(n/64); the high part is a multiple of 2^-50. */
extern const struct pair __atan_steps[65];

/* The coefficients of z, z^2 ... in lgamma(2 + z), and of 1/x, 1/x^3 ... in Stirling's series. */
extern const long double __log_gamma_series[32];
extern const long double __stirling_series[10];

/* The negative zeros of lgamma, downwards from -2.457, each as its distance from the nearest pole in three parts. */
extern const struct pair __log_gamma_zeros[39];
extern const double __log_gamma_zero_tails[39];

#endif
