/* Substring search. Looking for the pattern's first and last byte together is quickest on ordinary text, but
 * quadratic on repetitive text; after too many false starts the search goes on with a rolling hash (Karp and Rabin). */
#include "internal/libc.h"
#include <string.h>

enum { MULTIPLIER = 0x01000193, FREE_COMPARISONS = 256 };

static void *search_by_hash(const unsigned char *text, size_t size, const unsigned char *pattern, size_t length)
{
    unsigned wanted = 0, window = 0, oldest_weight = 1;
    for (size_t i = 0; i < length; i++) {
        wanted = wanted * MULTIPLIER + pattern[i];
        window = window * MULTIPLIER + text[i];
        oldest_weight *= MULTIPLIER;
    }
    for (size_t at = 0;; at++) {
        if (window == wanted && memcmp(text + at, pattern, length) == 0)
            return (void *)(text + at);
        if (at + length == size)
            return NULL;
        window = window * MULTIPLIER + text[at + length] - oldest_weight * text[at];
    }
}

typedef unsigned long __attribute__((may_alias, aligned(1))) word;

/* The first place before `end` that has `first`, and `last` at the given distance; or `end`. Eight places at a time. */
static const unsigned char *candidate(const unsigned char *at, const unsigned char *end, unsigned char first,
                                      unsigned char last, size_t distance)
{
    const unsigned long ones = 0x0101010101010101;
    for (; end - at >= 8; at += 8) {
        unsigned long differ = (*(const word *)at ^ first * ones) | (*(const word *)(at + distance) ^ last * ones);
        unsigned long zeros = (differ - ones) & ~differ & ones << 7; /* its lowest bit marks the first zero byte */
        if (zeros)
            return at + __builtin_ctzl(zeros) / 8;
    }
    while (at < end && (*at != first || at[distance] != last))
        at++;
    return at;
}

void *memmem(const void *data, size_t size, const void *wanted, size_t length)
{
    const unsigned char *text = data, *pattern = wanted;
    if (length == 0 || length > size)
        return length ? NULL : (void *)data;
    const unsigned char *end = text + (size - length + 1); /* of the places where a match can start */
    size_t compared = 0;
    for (const unsigned char *at = text;; at++) {
        if ((at = candidate(at, end, pattern[0], pattern[length - 1], length - 1)) == end)
            return NULL;
        if (memcmp(at, pattern, length) == 0)
            return (void *)at;
        compared += length;
        if (compared > FREE_COMPARISONS + 8 * (size_t)(at - text))
            return search_by_hash(at, size - (at - text), pattern, length);
    }
}

/* Measures the text in growing stretches, so that an early match in a long string is found early. */
char *strstr(const char *text, const char *pattern)
{
    size_t length = strlen(pattern);
    for (size_t stretch = length + 128;; stretch *= 2) {
        size_t size = strnlen(text, stretch);
        char *found = memmem(text, size, pattern, length);
        if (found || size < stretch)
            return found;
        text += size - length;
    }
}
