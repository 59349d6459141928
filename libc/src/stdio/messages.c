/* perror, and assert's message. Neither needs printf. */
#include "internal/libc.h"
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_all(const char *const *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fputs(pieces[i], stderr);
}

void perror(const char *prefix)
{
    int error = errno;
    const char *pieces[] = {prefix, ": ", strerror(error), "\n"};
    size_t skipped = prefix && *prefix ? 0 : 2;
    print_all(pieces + skipped, COUNT_OF(pieces) - skipped);
    errno = error;
}

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function)
{
    char digits[12], *number = digits + sizeof digits;
    *--number = 0;
    do
        *--number = '0' + line % 10;
    while (line /= 10);
    const char *program = program_invocation_short_name;
    const char *pieces[] = {
        program, *program ? ": " : "", file, ":", number, ": ", function ? function : "", function ? ": " : "",
        "Assertion `", condition, "' failed.\n"
    };
    print_all(pieces, COUNT_OF(pieces));
    abort();
}
