// Calls and little else.
#include <stdio.h>

static long partitions(int total, int largest) {
    if (total == 0)
        return 1;
    if (total < 0 || largest == 0)
        return 0;
    return partitions(total - largest, largest) + partitions(total, largest - 1);
}

static int takeuchi(int x, int y, int z) {
    return y < x ? takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y)) : z;
}

static long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(int argc, char **argv) {
    printf("%ld\n", partitions(74 + argc, 74 + argc));
    printf("%d\n", takeuchi(31 + argc, 22, 11));
    printf("%ld\n", fibonacci(37 + argc));
    return 0;
}
