// with: support/other.c
// status: 3
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct pair {
    long first;
    char rest[20];
};

extern int counter;
int other_step(void);
int missing(void) __attribute__((weak));

static int step(void)
{
    return counter++;
}

static long total(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    long sum = 0;
    while (count--) {
        struct pair pair = va_arg(arguments, struct pair);
        sum += pair.first + pair.rest[19] + va_arg(arguments, int);
    }
    va_end(arguments);
    return sum;
}

/* Recursion that goes through a pointer, with values and an array that must outlast it. */
static int (*volatile again)(int);

static int descend(int depth)
{
    int own[depth + 1];
    own[depth] = depth * 3;
    return depth ? again(depth - 1) + own[depth] + again(depth - 1) - depth : 1;
}

static jmp_buf escape;

static int catcher(int depth)
{
    if (depth == 3)
        longjmp(escape, 40);
    if (depth == 0 && setjmp(escape))
        return depth + 7;
    return catcher(depth + 1) + 100;
}

static int rotate(int turns)
{
    static void *const labels[] = {&&turn, &&done};
    int a = 1, b = 2, c = 3, old;
turn:
    old = a, a = b, b = c, c = old;
    goto *labels[--turns == 0];
done:
    return a * 100 + b * 10 + c;
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static __attribute__((constructor)) void first(void)
{
    puts("first");
}

static __attribute__((destructor)) void last(void)
{
    puts("last");
}

static void leaving(void)
{
    puts("leaving");
}

int main(void)
{
    struct pair pair = {-5000000000, {[19] = 9}};
    long (*volatile variadic)(int, ...) = total;
    printf("%ld %ld\n", total(2, pair, 1, pair, 2), variadic(1, pair, -3));
    again = descend;
    printf("%d %d %d\n", descend(4), catcher(0), rotate(counter));
    step();
    printf("%d %d\n", other_step(), missing == NULL);

    int *numbers = calloc(5, sizeof *numbers);
    for (int i = 0; i < 5; i++)
        numbers[i] = i * 7 % 5 - 2;
    numbers = realloc(numbers, 300000);
    qsort(numbers, 5, sizeof *numbers, compare);
    printf("%d %d %d\n", numbers[0], numbers[2], numbers[4]);
    free(numbers);
    atexit(leaving);
    return 3;
}
