/* From the first instruction to main, and back. */
#include "eir/machine.h"

typedef void hook(void);

/* The compiler makes these, each ending in a null pointer. */
extern hook *const __eir_constructors[], *const __eir_destructors[];

int main(int, char **, char **);
_Noreturn void exit(int);

static char *arguments[] = {"program", NULL};
char **environ = arguments + 1;
char *program_invocation_name = "program", *program_invocation_short_name = "program";

void __eir_start(void)
{
    for (hook *const *next = __eir_constructors; *next; next++)
        (*next)();
    exit(main(1, arguments, arguments + 1));
}

void __run_destructors(void)
{
    static hook *const *next = __eir_destructors; /* a destructor may itself call exit */
    while (*next)
        (*next++)();
}

void _exit(int status)
{
    __eir_exit(status);
}

ALIAS(_exit, _Exit);

void abort(void)
{
    __eir_exit(134); /* as a shell shows SIGABRT */
}

void __fatal(const char *message)
{
    while (*message)
        __eir_putc(*message++ & 255);
    __eir_putc('\n');
    abort();
}
