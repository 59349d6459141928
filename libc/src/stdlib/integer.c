/* Text to integers, for strtol and scanf alike. */
#include "internal/libc.h"
#include "stdio/conversion.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static inline unsigned digit_value(int c)
{
    if (c - '0' + 0u < 10)
        return c - '0';
    return (c | 32) - 'a' + 0u < 26 ? (c | 32) - 'a' + 10 : 36;
}

size_t __scan_integer(struct source *source, unsigned base, bool is_signed, unsigned long *value)
{
    size_t start = source->consumed, end = start;
    int c = source_peek(source);
    bool negative = c == '-', overflow = false;
    if (c == '-' || c == '+')
        source_skip(source);
    if ((base == 0 || base == 16) && source_peek(source) == '0') {
        source_skip(source);
        end = source->consumed;
        if ((source_peek(source) | 32) == 'x') {
            source_skip(source);
            base = 16;
        } else if (base == 0) {
            base = 8;
        }
    } else if (base == 0) {
        base = 10;
    }
    unsigned long magnitude = 0;
    for (unsigned digit; (digit = digit_value(source_peek(source))) < base; end = source->consumed) {
        if (magnitude >= ULONG_MAX / 36 && magnitude > (ULONG_MAX - digit) / base)
            overflow = true;
        magnitude = magnitude * base + digit;
        source_skip(source);
    }
    unsigned long limit = is_signed ? (unsigned long)LONG_MAX + negative : ULONG_MAX;
    if (overflow || magnitude > limit) {
        errno = ERANGE;
        *value = limit;
    } else {
        *value = negative ? -magnitude : magnitude;
    }
    return end - start;
}

static unsigned long convert(const char *text, char **end, int base, bool is_signed)
{
    if (base < 0 || base == 1 || base > 36) {
        errno = EINVAL;
        return 0;
    }
    const unsigned char *start = (const unsigned char *)text;
    while (isspace(*start))
        start++;
    struct source source = {.next = start};
    unsigned long value;
    size_t length = __scan_integer(&source, base, is_signed, &value);
    if (end)
        *end = length ? (char *)start + length : (char *)text;
    return value;
}

long strtol(const char *text, char **end, int base)
{
    return convert(text, end, base, true);
}

long long strtoll(const char *text, char **end, int base)
{
    return convert(text, end, base, true);
}

unsigned long strtoul(const char *text, char **end, int base)
{
    return convert(text, end, base, false);
}

unsigned long long strtoull(const char *text, char **end, int base)
{
    return convert(text, end, base, false);
}

int atoi(const char *text)
{
    return convert(text, NULL, 10, true);
}

long atol(const char *text)
{
    return convert(text, NULL, 10, true);
}

long long atoll(const char *text)
{
    return convert(text, NULL, 10, true);
}

ALIAS(strtol, strtoimax);
ALIAS(strtoul, strtoumax);
ALIAS(strtoll, strtoq);
ALIAS(strtoull, strtouq);
ALIAS(strtol, __isoc23_strtol);
ALIAS(strtoll, __isoc23_strtoll);
ALIAS(strtoul, __isoc23_strtoul);
ALIAS(strtoull, __isoc23_strtoull);
ALIAS(strtol, __isoc23_strtoimax);
ALIAS(strtoul, __isoc23_strtoumax);
