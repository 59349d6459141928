#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double doubles[] = {
    4 * atan(1.0), acos(-1), acos(1), acos(0.3), asin(-0.5), atan(-1e300), atan(1e-300), sqrt(2), __builtin_sqrt(9),
    exp(1), exp(-700), log(10), log(1), log2(1024), log10(1000), pow(2, 10), pow(-2, 3), pow(10, -0.5), sin(M_PI),
    cos(0), cos(M_PI / 2), cos(1e22), tan(1), fabs(-0.0), sin(0), sqrtf(2),
};
static const long double wide = 4 * atanl(1);
static int first, second;
static const int integers[] = {strlen("four"), strlen("four" + 3), abs(-3), &first != &second};

int main(void) {
    for (size_t i = 0; i < sizeof doubles / sizeof *doubles; i++)
        printf("%a\n", doubles[i]);
    printf("%.20Lf %d %d %d %d\n", wide, integers[0], integers[1], integers[2], integers[3]);
    return 0;
}
