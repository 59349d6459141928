// flags: -w
#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char text[8], *made;
    int count, a = 0, b = 0;
    printf("[%5d|%-5d|%05d|%+.3d|% d|%.0d|%#o|%#X|%#b]\n", 42, 42, -42, 7, 7, 0, 8, 255, 5);
    printf("[%hhd|%hu|%ld|%zu|%" PRIx64 "]\n", 200, -1, INT64_MIN, sizeof text, UINT64_MAX);
    printf("[%*s|%-*.*s|%3c|%s|%p|%p|%%|%y]%n\n", 4, "ab", 4, 1, "ab", 'c', NULL, NULL, (void *)16, &count);
    printf("%4$s %2$.*1$f %3$Lg %4$s\n", 2, 3.14159, 2.5L, "text");
    errno = ENOENT;
    printf("%d %m\n", count);
    printf("%d '%s' %d\n", snprintf(text, sizeof text, "%s", "much too long"), text, snprintf(NULL, 0, "%100d", 1));
    count = asprintf(&made, "%0300d", 1);
    printf("%d %s\n", count, made + 298);
    fflush(stdout);
    dprintf(1, "%s\n", "to a descriptor");

    float single;
    double twice;
    count = sscanf(" 12 0x1f, 1.5e1 -2.25 abc]-d rest", "%2d%i ,%f%lf %7[]a-c-]%*c %ms",
                   &a, &b, &single, &twice, text, &made);
    printf("%d: %d %d %g %g %s %s\n", count, a, b, single, twice, text, made);
    printf("%d %d %d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a), sscanf("1", "%d %d", &a, &b), sscanf("", ""));
    count = sscanf("7 % 8", "%2$d%% %1$d", &a, &b);
    printf("%d %d %d\n", count, a, b);
    while (scanf("%d%n", &a, &b) == 1)
        printf("%d after %d\n", a, b);
    printf("stopped at %c\n", getchar());
}
