// An __int128 or a complex number is a value: a later write to its variable does not change it.
#include <stdio.h>

__int128 wide, other = 7;
double _Complex plane;

__attribute__((noinline)) int overwrite(void) { wide = other = 100, plane = 100; return 0; }

int main(void) {
    printf("%d", (int)((wide = other) + overwrite()) % 93);  // 7, whichever side goes first
    wide = 1;
    __int128 old = wide++;
    printf(" %d %d", (int)old, (int)((wide = 5) + overwrite()));
    printf(" %g\n", __real__((plane = 2) + overwrite()));
}
