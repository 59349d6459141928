#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[20000];

int main(void)
{
    printf("%.0f %.0f %.0f %.2f %.1f %.20f %f\n", 0.5, 1.5, 2.5, 2.675, 0.25, 0.1, 1e23);
    printf("%g %g %g %g %#g %.0g %.17g %G\n", 100000.0, 999999.5, 0.0001, 0.00001, 1.0, 25.0, DBL_TRUE_MIN, 1e-10);
    printf("[%+010.2f] [%-10.1e] [% .0f] [%#.0f] [%08f] [%F]\n", -3.14159, 9.96, 0.0, 7.0, INFINITY, NAN);
    printf("%a %.1a %a %La %A %Lg %.25Lg\n", 1.0, 1.97, DBL_TRUE_MIN, 1.0L, 255.5, LDBL_MAX, 0.1L);

    long double extremes[] = {LDBL_MAX, LDBL_TRUE_MIN, LDBL_MIN * 2 - LDBL_TRUE_MIN};
    for (int i = 0; i < 3; i++) {
        int length = sprintf(text, "%.*Lf", i == 0 ? 0 : 16445, extremes[i]);
        printf("%d ...%s %d\n", length, text + length - 12, strtold(text, NULL) == extremes[i]);
    }

    const char *numbers[] = {
        "9007199254740993", "9007199254740993.0000000000000000000001", "2.2250738585072011e-308",
        "2.4703282292062327e-324", "2.4703282292062328e-324", "1.7976931348623159e308", " -0x1.8p1", "1e+x", "0x", ".",
        "-infinit", "nan(abc)", "0e99999999999999999999", "1e-99999999999999999999",
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        char *end;
        errno = 0;
        double value = strtod(numbers[i], &end);
        printf("%s: %g %d '%s' %.17g\n", numbers[i], value, errno == ERANGE, end, value);
    }
    printf("%a\n", strtof("1.00000005960464477539062500001", NULL)); /* rounding through double would give 1 */
}
