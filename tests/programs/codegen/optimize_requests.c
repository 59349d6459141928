// A file can ask for untyped aliasing and wrapping arithmetic by itself.
#include <stdio.h>

#pragma GCC optimize("O3,unroll-loops")
#pragma GCC optimize("-fwrapv")

__attribute__((noinline, optimize("O2", "no-strict-aliasing"))) int overwritten(int *number, float *same) {
    *number = 1;
    *same = 0;
    return *number;
}

__attribute__((noinline)) int after(int *middle, int index) { return middle[index + 2147483647]; }

int main(void) {
    int number, row[] = {5, 6, 7};
    printf("%d %d\n", overwritten(&number, (float *)&number), after(row + 2, 2147483647));
}
