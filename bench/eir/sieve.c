#include <stdio.h>
char composite[20000];
int main(void) {
    int count = 0;
    for (int i = 2; i < 20000; i++) {
        if (composite[i]) continue;
        count++;
        for (int j = i + i; j < 20000; j += i) composite[j] = 1;
    }
    printf("%d\n", count);
    return 0;
}
