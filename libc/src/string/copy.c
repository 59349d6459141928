#include "internal/libc.h"
#include <string.h>
#include <unistd.h>

size_t strnlen(const char *text, size_t limit)
{
    const char *end = memchr(text, 0, limit);
    return end ? (size_t)(end - text) : limit;
}

void *mempcpy(void *to, const void *from, size_t length)
{
    return (char *)memcpy(to, from, length) + length;
}

void *memccpy(void *to, const void *from, int stop, size_t length)
{
    const char *found = memchr(from, stop, length);
    char *end = mempcpy(to, from, found ? (size_t)(found - (const char *)from) + 1 : length);
    return found ? end : NULL;
}

char *stpcpy(char *to, const char *from)
{
    return (char *)mempcpy(to, from, strlen(from) + 1) - 1;
}

char *strcpy(char *to, const char *from)
{
    return memcpy(to, from, strlen(from) + 1);
}

char *stpncpy(char *to, const char *from, size_t size)
{
    size_t length = strnlen(from, size);
    return memset(mempcpy(to, from, length), 0, size - length);
}

char *strncpy(char *to, const char *from, size_t size)
{
    stpncpy(to, from, size);
    return to;
}

char *strcat(char *to, const char *from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t limit)
{
    *(char *)mempcpy(to + strlen(to), from, strnlen(from, limit)) = 0;
    return to;
}

size_t strxfrm(char *to, const char *from, size_t size)
{
    size_t length = strlen(from);
    memcpy(to, from, smaller(length + 1, size));
    return length;
}

void bcopy(const void *from, void *to, size_t length)
{
    memmove(to, from, length);
}

void bzero(void *to, size_t length)
{
    memset(to, 0, length);
}

ALIAS(bzero, explicit_bzero);

void swab(const void *source, void *destination, ssize_t length)
{
    const char *from = source;
    char *to = destination;
    for (ssize_t i = 0; i + 1 < length; i += 2) {
        char first = from[i];
        to[i] = from[i + 1];
        to[i + 1] = first;
    }
}
