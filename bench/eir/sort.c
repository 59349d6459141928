#include <stdio.h>
int a[300];
int main(void) {
    int x = 1;
    for (int i = 0; i < 300; i++) { x += 7919; if (x >= 10007) x -= 10007; a[i] = x; }
    for (int i = 0; i < 300; i++)
        for (int j = 0; j + 1 < 300 - i; j++)
            if (a[j] > a[j + 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
    printf("%d %d %d\n", a[0], a[150], a[299]);
    return 0;
}
