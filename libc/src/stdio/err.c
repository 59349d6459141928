/* The error reporters of BSD (err.h) and GNU (error.h). */
#include "internal/libc.h"
#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned error_message_count;
void (*error_print_progname)(void);

static void finish(const char *format, va_list arguments, const char *reason)
{
    if (format)
        vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", format && reason ? ": " : "", reason ? reason : "");
}

void vwarn(const char *format, va_list arguments)
{
    const char *reason = strerror(errno);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    finish(format, arguments, reason);
}

void vwarnx(const char *format, va_list arguments)
{
    fprintf(stderr, "%s: ", program_invocation_short_name);
    finish(format, arguments, NULL);
}

void verr(int status, const char *format, va_list arguments)
{
    vwarn(format, arguments);
    exit(status);
}

void verrx(int status, const char *format, va_list arguments)
{
    vwarnx(format, arguments);
    exit(status);
}

static void report(int status, int number, const char *file, unsigned line, const char *format, va_list arguments)
{
    fflush(stdout);
    if (error_print_progname)
        error_print_progname();
    else
        fprintf(stderr, "%s:%s", program_invocation_name, file ? "" : " ");
    if (file)
        fprintf(stderr, "%s:%u: ", file, line);
    finish(format, arguments, number ? strerror(number) : NULL);
    error_message_count++;
    if (status)
        exit(status);
}

#define WITH_ARGUMENTS(call) \
    va_list arguments; \
    va_start(arguments, format); \
    call; \
    va_end(arguments)

void warn(const char *format, ...)
{
    WITH_ARGUMENTS(vwarn(format, arguments));
}

void warnx(const char *format, ...)
{
    WITH_ARGUMENTS(vwarnx(format, arguments));
}

void err(int status, const char *format, ...)
{
    WITH_ARGUMENTS(verr(status, format, arguments));
}

void errx(int status, const char *format, ...)
{
    WITH_ARGUMENTS(verrx(status, format, arguments));
}

void error(int status, int number, const char *format, ...)
{
    WITH_ARGUMENTS(report(status, number, NULL, 0, format, arguments));
}

void error_at_line(int status, int number, const char *file, unsigned line, const char *format, ...)
{
    WITH_ARGUMENTS(report(status, number, file, line, format, arguments));
}
