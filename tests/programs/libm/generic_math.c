#include <stdio.h>
#include <tgmath.h>

static void show(double complex z)
{
    printf("%.12g%+.12gi\n", creal(z), cimag(z));
}

int main(void)
{
    volatile double complex z = 3 + 4 * I, zero = 0, infinite = CMPLX(INFINITY, NAN);
    printf("%zu %zu %zu %zu %zu\n", sizeof sin(1.0f), sizeof sin(1), sizeof pow(1.0f, 2), sizeof fma(1, 1, 1.0L),
           sizeof exp((float complex)z));
    printf("%g %g %g\n", fabs(z), fabs(-2.5f), carg(-1.0));
    show(sqrt(z));
    show(sqrt(CMPLX(-4, -0.0)));
    show(pow(z, 0.5 + I));
    show(acos(z));
    show(atanh(z));
    show(z * z / (1 - 2 * I));
    show(z / zero);
    show(z / infinite);
    show(infinite * z);
    show(CMPLX(1e300, 1e300) / (z * 1e300));
    volatile long double complex huge = CMPLXL(0x1p16383L, 0x1p16383L), lopsided = CMPLXL(0x1p16000L, 0x1p-1000L);
    show(huge / (huge - 0x1p16382L));
    printf("%La\n", cimag(lopsided / CMPLXL(0x1p100L, 0x1p-16400L)));
}
