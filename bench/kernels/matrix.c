// Nested loops over arrays: a matrix product, shortest paths and a stencil.
#include <stdio.h>

enum { N = 300 };

static double a[N][N], b[N][N], c[N][N];
static int distance[N][N];

static void multiply(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            double sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

static void shorten(void) {
    for (int via = 0; via < N; via++)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                if (distance[i][via] + distance[via][j] < distance[i][j])
                    distance[i][j] = distance[i][via] + distance[via][j];
}

static void blur(double to[N][N], double from[N][N]) {
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
}

int main(void) {
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                a[i][j] = (i + j + round) % 7;
                b[i][j] = i * j % 5;
                distance[i][j] = 1 + (i * 7919 + j * 104729 + round) % 1000;
            }
        multiply();
        shorten();
        for (int pass = 0; pass < 100; pass++) {
            blur(a, c);
            blur(c, a);
        }
        printf("%.4f %d\n", c[N / 2][N / 3], distance[round][N - 1]);
    }
    return 0;
}
