#include <stdio.h>

static int trace(int n, int matrix[n][n]) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += matrix[i][i];
    return sum;
}

static int side_effect(int n, char unused[n++]) {
    return n;
}

int main(void) {
    int n = 3;
    typedef int row[n++];
    row matrix[3];
    for (int i = 0; i < 9; i++)
        matrix[i / 3][i % 3] = i;
    row *last = matrix + 2;
    printf("%d %zu %zu %td %d\n", n, sizeof(row), sizeof matrix, last - matrix, trace(3, matrix));
    printf("%d %d\n", (*--last)[1], ((int (*)[n])matrix)[1][1]);
    printf("%zu %d\n", sizeof(char[n][n + 1]), side_effect(1, 0));

    // Each pass must free the array of the one before.
    long total = 0;
    for (int pass = 0; pass < 3000; pass++) {
        volatile char buffer[10000 + pass];
        buffer[pass] = 1;
        total += buffer[pass];
        if (pass & 1)
            continue;
    }
    printf("%ld\n", total);
    return 0;
}
