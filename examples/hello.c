// Try:  tcc-py emu examples/hello.c --trace
#include <stdio.h>

static int square(int n) {
    return n * n;
}

int main(void) {
    printf("Hello, world! 7 squared is %d.\n", square(7));
    return 0;
}
