/* The string functions of x86/, in C, for targets that cannot use that assembly. The x86-64 library leaves this out. */
#include "internal/libc.h"
#include <string.h>

void *memmove(void *destination, const void *source, size_t length)
{
    char *to = destination;
    const char *from = source;
    if (to < from) {
        while (length--)
            *to++ = *from++;
    } else {
        while (length--)
            to[length] = from[length];
    }
    return destination;
}

ALIAS(memmove, memcpy);

void *memset(void *destination, int byte, size_t length)
{
    for (char *to = destination; length; length--)
        *to++ = byte;
    return destination;
}

int memcmp(const void *left, const void *right, size_t length)
{
    for (const unsigned char *a = left, *b = right; length; length--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

ALIAS(memcmp, bcmp);

void *memchr(const void *data, int byte, size_t length)
{
    for (const char *next = data; length; length--, next++)
        if (*next == (char)byte)
            return (void *)next;
    return NULL;
}

size_t strlen(const char *text)
{
    const char *end = text;
    while (*end)
        end++;
    return end - text;
}

char *strchr(const char *text, int character)
{
    for (; *text != (char)character; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

ALIAS(strchr, index);

void *memrchr(const void *data, int byte, size_t length)
{
    const char *bytes = data;
    while (length--)
        if (bytes[length] == (char)byte)
            return (void *)(bytes + length);
    return NULL;
}

int strncmp(const char *left, const char *right, size_t limit)
{
    for (size_t i = 0; i < limit; i++) {
        int a = (unsigned char)left[i], b = (unsigned char)right[i];
        if (a != b || !a)
            return a - b;
    }
    return 0;
}

int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, -1);
}
