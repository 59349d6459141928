// Slots that share space, over-aligned ones, a moving stack pointer, and calls that become jumps.
#include <alloca.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

struct big { long cells[50]; char tail[3]; };
struct odd { char bytes[7]; };

OPAQUE long nine(long a, long b, long c, long d, long e, long f, long g, long h, long *i) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + *i;
}
OPAQUE long rotated(long a, long b, long c, int n) { return n ? rotated(b, c, a, n - 1) : 100 * a + 10 * b + c; }
OPAQUE struct big doubled(struct big x) { x.cells[49] *= 2; x.tail[2]++; return x; }
OPAQUE struct odd shifted(struct odd x) { x.bytes[6]++; return x; }
OPAQUE int peek(int *p) { return *p; }
OPAQUE int keeps_its_frame(int x) { return peek(&x); }

typedef struct odd roomy __attribute__((aligned(64)));
OPAQUE roomy in_a_register(void) { return (roomy){"roomy"}; }

// An array that has no alloca on top of it is still freed at the end of its block.
OPAQUE int arrays_after_alloca(int n) {
    int *total = alloca(sizeof *total), *kept;
    *total = 0;
    { int below[n]; below[0] = 1; kept = alloca(sizeof *kept); *kept = peek(below); }
    for (int i = 0; i < 2000; i++) { int row[n]; row[0] = row[n - 1] = 2; *total += peek(row); }
    return *total + *kept;
}

int main(int argc, char **argv) {
    long *dynamic = alloca(argc * sizeof *dynamic);
    *dynamic = 1000;
    _Alignas(64) char aligned[3] = "ab";
    printf("%ld %d %s", nine(1, 1, 1, 1, 1, 1, 1, 1, dynamic), (int)((uintptr_t)aligned % 64), aligned);
    char outer[8] = "outer";
    { char first[40]; strcpy(first, " first"); fputs(first, stdout); }
    { char second[40] = " second"; printf("%s %d %s", second, second[39], outer); }
    struct big b = doubled((struct big){.cells[49] = 21, .tail = "xy"});
    struct odd o = shifted((struct odd){"abcdefg"});
    printf(" %ld %ld %d %.7s %ld %d\n", b.cells[0], b.cells[49], b.tail[2], o.bytes, rotated(1, 2, 3, 4), keeps_its_frame(6));
    printf("%s %d\n", in_a_register().bytes, arrays_after_alloca(10000));
}
