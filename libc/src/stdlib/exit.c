#include "internal/libc.h"
#include <stdlib.h>

/* Each is missing from a program that has no use for it. */
void __run_exit_handlers(int status) __attribute__((weak));
void __run_destructors(void) __attribute__((weak));
void __flush_at_exit(void) __attribute__((weak));
void __check_finish(void) __attribute__((weak));

void exit(int status)
{
    if (__run_exit_handlers)
        __run_exit_handlers(status);
    if (__run_destructors)
        __run_destructors();
    if (__flush_at_exit)
        __flush_at_exit();
    if (__check_finish)
        __check_finish();
    _Exit(status);
}
