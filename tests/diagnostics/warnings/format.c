#include <stdio.h>
void report(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));

void wrong(int i, long l, float f, double d, char c, char *s, size_t size) {
    printf("%d", d); // warning@18: format '%d' expects 'int', but the argument is 'double' // note: is '%f'
    printf("%f", i); // warning: expects 'double' // note: is '%d'
    printf("%d", l); // warning: [-Wformat] // note: is '%ld'
    printf("%u", size); // warning: 'size_t' // note: is '%zu'
    printf("%s", c); // warning: expects 'char *', but the argument is 'char' // note: is '%c'
    printf("%c", s); // warning: expects 'int' // note: is '%s'
    printf("%d", &i); // warning: the argument is 'int *' // note: not its address
    printf("%*d", l, i); // warning: format '%*d' expects 'int'
    printf("%d and %s", i); // warning: format '%s' expects 'char *', but no argument is left
    printf("%d", i, i); // warning@21: [-Wformat-extra-args]
    printf("100%"); // warning: '%' is not a conversion // note: '%%'
    fprintf(stderr, "%y", i); // warning: '%y' is not a conversion
    scanf("%d", i); // warning: expects 'int *' // note: write '&i'
    scanf("%f", &d); // warning: expects 'float *' // note: is '%lf'
    scanf("%lf", &f); // warning: expects 'double *'
    sscanf(s, "%d", &c); // warning: the argument is 'char *'
    scanf("%s", &s); // warning: the argument is 'char **'
    report(1, "%s", i); // warning: expects 'char *'
}

void right(unsigned u, long long big, float f, char c, char *s, _Bool flag, void *p, short h) {
    char buffer[8];
    printf("%d %x %ld %llu %5.2f %lf %Lg %c %hhd %-*.*s %p %% %m", u, -1, big, big, f, 1.0, 1.0L, c, flag, 1, 2, s, s);
    printf("%zu %td %ls %lc %s %n", sizeof u, s - s, L"wide", L'w', p, &u);
    printf("%2$s %1$d", 1, s);
    printf(s, u);
    scanf("%u %*d %7s %[^]%d] %c %hd %f %ms %p %%", &u, buffer, &buffer, &c, &h, &f, &s, &p);
}
