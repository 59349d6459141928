// status: 7
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void before(void)
{
    puts("constructor");
}

__attribute__((destructor)) static void after(void)
{
    printf("destructor, with no newline");
}

static void count(void)
{
    static int calls;
    if (++calls == 40)
        puts("40 handlers");
}

static void late(void)
{
    puts("added while exiting");
}

static void last(void)
{
    puts("added last");
    atexit(late);
}

int main(void)
{
    for (int i = 0; i < 40; i++)
        atexit(count);
    atexit(last);
    setenv("NAME", "one", 0);
    setenv("NAME", "two", 0);
    puts(getenv("NAME"));
    putenv("NAME=three");
    puts(getenv("NAME"));
    unsetenv("NAME");
    exit(getenv("NAME") ? 1 : 7);
}
