// No SSE register survives a call, however much a value would like to stay in the one it is passed in.
#include <stdio.h>

__attribute__((noinline)) static double scramble(double x) {
    volatile double a = x, b = x + 1, c = x + 2, d = x + 3;
    return (a * b + c * d) * (a + d) - (b + c) * (a * d + b * c);
}

int main(void) {
    double total = 0;
    long double wide = 1, other = 2;
    for (int i = 0; i < 5; i++) {
        total += scramble(i);
        long double old = wide;
        wide = other + total;
        other = old;
    }
    printf("%g %g %g %g %Lg %Lg\n", total, scramble(1), scramble(2), scramble(3), wide, other);
}
