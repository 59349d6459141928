// The common functions of math.h. Few digits are printed, as libraries may differ in the last bit.
#include <math.h>
#include <stdio.h>

int main(void) {
    double waves = 0, growth = 0, rest = 0;
    for (int i = 1; i <= 5000000; i++) {
        double x = i * 1e-5;
        waves += sin(x) + cos(3 * x) + atan2(x, 2);
        growth += exp(-x) + log(x + 1) + pow(x, 0.3);
        rest += floor(x * 7) + fabs(1 - x) + sqrt(x);
    }
    printf("%.8g %.8g %.8g\n", waves, growth, rest);
    return 0;
}
