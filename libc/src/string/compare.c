#include "internal/libc.h"
#include <ctype.h>
#include <string.h>

/* Both locales order text by its bytes. */
int strcoll(const char *left, const char *right)
{
    return strcmp(left, right);
}

static int folded(unsigned char c)
{
    return c - 'A' + 0u < 26 ? c + ('a' - 'A') : c;
}

int strncasecmp(const char *left, const char *right, size_t limit)
{
    for (size_t i = 0; i < limit; i++) {
        if (left[i] == right[i] && left[i])
            continue;
        int a = folded(left[i]), b = folded(right[i]);
        if (a != b || !a)
            return a - b;
    }
    return 0;
}

int strcasecmp(const char *left, const char *right)
{
    return strncasecmp(left, right, -1);
}

static size_t digit_run(const unsigned char *text)
{
    size_t length = 0;
    while (isdigit(text[length]))
        length++;
    return length;
}

/* Runs of digits compare as numbers, and as fractions if they begin with a zero: 000 00 01 010 09 0 1 9 10. */
int strverscmp(const char *left, const char *right)
{
    const unsigned char *a = (const void *)left, *b = (const void *)right;
    size_t at = 0, number = 0;
    for (; a[at] == b[at]; at++) {
        if (!a[at])
            return 0;
        if (!isdigit(a[at]))
            number = at + 1;
    }
    size_t a_digits = digit_run(a + number), b_digits = digit_run(b + number);
    if (a_digits && b_digits && a_digits != b_digits) {
        if (a[number] != '0' && b[number] != '0')
            return a_digits < b_digits ? -1 : 1;
        bool only_zeros = at > number && strspn(left + number, "0") >= at - number;
        if (only_zeros && !isdigit(a[at]) != !isdigit(b[at]))
            return isdigit(a[at]) ? -1 : 1;
    }
    return a[at] - b[at];
}
