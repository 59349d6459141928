// An argument on the stack keeps its alignment, even above the stack's own 16 bytes.
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>

struct line {
    _Alignas(64) int value;
};

__attribute__((noinline)) static int sum(int count, ...)
{
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) {
        total += va_arg(list, long double);
        total += va_arg(list, struct line).value;
    }
    va_end(list);
    return total;
}

int main(void)
{
    for (int i = 1; i <= 4; i++) {
        volatile char *block = alloca(16 * i);
        block[0] = i;
        int total = sum(2, 1.0L, (struct line){10 * i}, 2.0L, (struct line){100});
        printf("%d %d\n", total, block[0]);
    }
}
