// Calls that the compiler replaces must still mean the same.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    printf("plain\n");
    printf("x");
    printf("");
    printf("%s", "100%\n");
    printf("%s\n", argc ? "%d" : "");
    printf("%c", 'c');
    fprintf(stdout, "%%\n");
    fprintf(stdout, "no newline");
    printf(" %d\n", printf("counted\n"));

    char text[40];
    memset(text, 'a', 8);
    memcpy(text + 8, "0123456789abcdefghi", 19);
    memset(text + 27, 0, 13);
    memmove(text + 1, text + 6, 4);
    printf("%s %zu %d %ld\n", text, strlen("one\0two"), abs(-argc), labs(argc));

    double root = sqrt(-argc);
    printf("%d %d %g", isnan(root) != 0, errno == EDOM, sqrt(argc + 3.0));
    printf(" %g %g %g %g %g\n", floor(-0.5), ceil(-0.5), trunc(2.5), floor(-0.0), floor(argc * 2.5f));
}
