/* Follows the formats of printf and scanf to the memory that their arguments point to. At anything unusual, such as
 * numbered arguments, the rest goes unchecked. */
#include "check/check.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"

/* Reads a length modifier. Gives the size of the integer that it means, and 16 for L. */
static size_t read_length(const char **format)
{
    const char *start = *format;
    size_t count = strspn(start, "hlLqjzt");
    *format += count;
    if (!count)
        return sizeof(int);
    if (*start == 'h')
        return count == 1 ? sizeof(short) : sizeof(char);
    return *start == 'L' ? sizeof(long double) : sizeof(long);
}

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

/* A width or precision of printf. */
static long read_count(const char **format, va_list *arguments)
{
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    long count = 0;
    while (is_one_of(**format, DIGITS))
        count = count * 10 + *(*format)++ - '0';
    return count;
}

void __check_printf(const char *format, ...)
{
    __check_string(format, -1);
    va_list arguments;
    va_start(arguments, format);
    while ((format = strchr(format, '%'))) {
        format += 1 + strspn(format + 1, "-+ #0'");
        read_count(&format, &arguments);
        long precision = -1;
        if (*format == '.') {
            format++;
            precision = read_count(&format, &arguments);
        }
        size_t size = read_length(&format);
        char letter = *format++;
        if (letter == 's' && size == sizeof(int))
            __check_string(va_arg(arguments, const char *), precision < 0 ? -1 : precision);
        else if (letter == 'n')
            __check_write(va_arg(arguments, void *), smaller(size, sizeof(long)));
        else if (is_one_of(letter, "diouxXbBcpsCS"))
            va_arg(arguments, long);
        else if (is_one_of(letter, "aAeEfFgG") && size == sizeof(long double))
            va_arg(arguments, long double);
        else if (is_one_of(letter, "aAeEfFgG"))
            va_arg(arguments, double);
        else if (!is_one_of(letter, "%m"))
            break;
    }
    va_end(arguments);
}

void __check_sprintf(char *target, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length >= 0)
        __check_write(target, (size_t)length + 1);
}

/* One conversion of scanf that stores something. */
struct target {
    size_t size; /* of a string, the least that it needs */
    bool is_string, is_counted;
};

static bool next_target(const char **rest, struct target *target)
{
    for (const char *format = *rest; (format = strchr(format, '%'));) {
        bool is_skipped = *++format == '*';
        size_t width = strspn(format + is_skipped, DIGITS) ? strtoul(format + is_skipped, NULL, 10) : 0;
        format += is_skipped + strspn(format + is_skipped, DIGITS);
        size_t size = read_length(&format);
        char letter = *format++;
        if (letter == '[') {
            format += *format == '^';
            if (!*format || !(format = strchr(format + 1, ']')))
                return false;
            format++;
        }
        *target = (struct target){.is_counted = letter != 'n'};
        if (is_one_of(letter, "diouxXbn"))
            target->size = smaller(size, sizeof(long));
        else if (is_one_of(letter, "aAeEfFgG"))
            target->size = size;
        else if (letter == 'p')
            target->size = sizeof(void *);
        else if (letter == 'c' && size == sizeof(int))
            target->size = width ? width : 1;
        else if (is_one_of(letter, "s[") && size == sizeof(int))
            *target = (struct target){1, true, true};
        else if (letter != '%')
            return false;
        if (letter != '%' && !is_skipped) {
            *rest = format;
            return true;
        }
    }
    return false;
}

void __check_scanf(const char *format, ...)
{
    __check_string(format, -1);
    va_list arguments;
    va_start(arguments, format);
    for (struct target target; next_target(&format, &target);)
        __check_allowed(va_arg(arguments, void *), target.size, WRITING);
    va_end(arguments);
}

/* How long a string is can only be known now that it has been stored. */
void __check_scanned(long count, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (struct target target; count > 0 && next_target(&format, &target); count -= target.is_counted) {
        char *start = va_arg(arguments, char *);
        __check_write(start, target.is_string ? strlen(start) + 1 : target.size);
    }
    va_end(arguments);
}
