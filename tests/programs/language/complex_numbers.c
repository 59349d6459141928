#include <stdio.h>

static double _Complex folded = (1 + 2i) * (3.0 - 1.0i) / (1.0 + 1.0i) + 0.5;

static void show(long double _Complex z) {
    printf("%Lg%+Lgi\n", __real__ z, __imag__ z);
}

int main(void) {
    float _Complex a = 1 + 2.0fi;
    double _Complex b = __builtin_complex(3.0, -1.0);
    show(folded);
    show(a * b);
    show(a / (1 + 1.0i));
    show(2 - ~a);
    __imag__ b += 5;
    b *= 2;
    show(-b);
    printf("%d %d %d %g\n", a == 1 + 2.0i, a != 1, !a, (double)b);

    int _Complex whole = 7 + 4i;
    show(whole * whole - whole / 2);
    return 0;
}
