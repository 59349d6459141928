#include <stdio.h>

struct fields {
    unsigned small : 3;
    int negative : 5;
    _Bool flag : 1;
    unsigned whole : 32;
    unsigned long wide : 40;
    enum { RED, BLUE = 3 } colour : 2;
};
struct __attribute__((packed)) tight { char first : 3; long spread : 63; };

int main(void) {
    struct fields f = {7, -16, 4, 1, 0xffffffffff, BLUE};
    printf("%d %d %d %d\n", f.small - 8 < 0, f.whole - 2 < 0, f.flag, f.colour);
    printf("%lx %lx\n", (unsigned long)(f.wide + 2), (unsigned long)(f.wide << 4));
    printf("%d", f.small = 9);
    printf(" %d", f.negative -= 1);
    printf(" %d", f.small--);
    printf(" %d\n", --f.small);
    f.small /= -1;
    f.wide++;
    printf("%d %lu\n", f.small, (unsigned long)f.wide);

    struct tight t = {-1, -5};
    t.spread *= 1L << 58;
    printf("%zu %d %ld\n", sizeof t, t.first, (long)t.spread);
    return 0;
}
