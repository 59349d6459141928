/* math.h's classifying macros as functions: for old programs, and for compilers that lack the builtins. */
#include "math/kernels.h"

int __fpclassify(double x) { return fpclassify(x); }
int __fpclassifyf(float x) { return fpclassify(x); }
int __fpclassifyl(long double x) { return fpclassify(x); }
int __signbitl(long double x) { return signbit(x); }

/* 1 for less, 2 for equal, 4 for greater, 0 for unordered. */
int __float_order(long double x, long double y)
{
    return isless(x, y) | (x == y) << 1 | isgreater(x, y) << 2;
}

int (isnan)(double x) { return isnan(x); }
int isnanf(float x) { return isnan(x); }
int isnanl(long double x) { return isnan(x); }
int (isinf)(double x) { return isinf(x); }
int isinff(float x) { return isinf(x); }
int isinfl(long double x) { return isinf(x); }
int finite(double x) { return isfinite(x); }
int finitef(float x) { return isfinite(x); }
int finitel(long double x) { return isfinite(x); }

/* The tag does not choose a payload: every NaN made here is the default one. */
double nan(const char *tag) { return NAN; }
float nanf(const char *tag) { return NAN; }
long double nanl(const char *tag) { return NAN; }
