/* Every way in which a compiler moves the stack or leaves a function. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATE __attribute__((noinline))

static jmp_buf place;
static volatile int depth = 6, caught;

SEPARATE static int leaf(int n) { return n * 3 + 1; }
SEPARATE static int fibonacci(int n) { return n < 2 ? leaf(n) : fibonacci(n - 1) + fibonacci(n - 2); }
SEPARATE static int odd(int n);
SEPARATE static int even(int n) { return n ? odd(n - 1) : 1; }
SEPARATE static int odd(int n) { return n ? even(n - 1) : 0; }
SEPARATE static int say(double x) { return printf("%.1f\n", x); }
static int compare(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }
static void handler(int number) { caught = number; }
static void goodbye(void) { puts("goodbye"); }

SEPARATE static void dive(int n)
{
    char room[n + 1];
    memset(room, 'x', n);
    room[n] = 0;
    if (!n)
        longjmp(place, 1);
    if (n > 0)
        dive(n - 1);
    puts(room);
}

SEPARATE static int retry(int n)
{
    if (n)
        return retry(n - 1) + leaf(depth);
    if (!setjmp(place))
        dive(depth);
    return 0;
}

SEPARATE static double sum(int count, ...)
{
    va_list list;
    double total = 0;
    va_start(list, count);
    while (count--)
        total += va_arg(list, double);
    va_end(list);
    return total;
}

SEPARATE static int aligned(int n)
{
    _Alignas(64) char buffer[64];
    char *more = __builtin_alloca(n + 20);
    return sprintf(buffer, "%d", n) + sprintf(more, "%Lg", (long double)n);
}

SEPARATE static int choose(int n)
{
    switch (n) {
    case 0: return leaf(1);
    case 1: return even(4);
    case 2: return abs(-n) + odd(3);
    case 3: return atoi("7");
    case 4: return fibonacci(3);
    case 5: return aligned(n);
    default: abort();
    }
}

int main(void)
{
    char *words[] = {"pear", "apple", "fig"};
    atexit(goodbye);
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    qsort(words, 3, sizeof *words, compare);
    printf("%s %d %d %d %d\n", words[0], caught, fibonacci(depth), even(depth), retry(2));
    for (int i = 0; i < depth; i++)
        printf("%d ", choose(i));
    say(sum(3, 1.0, 2.0, 3.5));
    return 0;
}
