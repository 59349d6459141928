/* The engine behind printf and wprintf. */
#ifndef STDIO_FORMAT_H
#define STDIO_FORMAT_H

#include "internal/libc.h"
#include "stdio/conversion.h"
#include <stdarg.h>

/* Writes the field for %s or %c, or with `is_wide` for %ls or %lc. The text ends at its terminator, or after one
 * character (even a null one) if the conversion's letter is 'c'. */
typedef void text_formatter(struct sink *, const struct conversion *, const void *text, bool is_wide);

text_formatter __format_text;

/* Returns the number of bytes written, or -1 with errno set. */
int __format(struct sink *, const char *format, va_list arguments, text_formatter *);

/* Takes a floating-point argument and, unless the sink is NULL, formats it. */
void __format_float_argument(struct sink *, const struct conversion *, va_list *arguments);

/* The body of a function that hands its variable arguments to a `v` function, in which they are called `arguments`. */
#define RETURN_WITH_ARGUMENTS(last, call) \
    va_list arguments; \
    va_start(arguments, last); \
    int result = call; \
    va_end(arguments); \
    return result

#endif
