#include "internal/libc.h"
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count)
{
    return memmove(to, from, count * sizeof *to);
}

ALIAS(wmemcpy, wmemmove);

wchar_t *wmemset(wchar_t *to, wchar_t character, size_t count)
{
    while (count--)
        to[count] = character;
    return to;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t character, size_t count)
{
    for (; count; count--, text++)
        if (*text == character)
            return (wchar_t *)text;
    return NULL;
}

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count)
{
    for (; count; count--, a++, b++)
        if (*a != *b)
            return *a < *b ? -1 : 1;
    return 0;
}

size_t wcsnlen(const wchar_t *text, size_t limit)
{
    const wchar_t *end = wmemchr(text, 0, limit);
    return end ? (size_t)(end - text) : limit;
}

size_t wcslen(const wchar_t *text)
{
    return wcsnlen(text, -1);
}

wchar_t *wcscpy(wchar_t *to, const wchar_t *from)
{
    return wmemcpy(to, from, wcslen(from) + 1);
}

wchar_t *wcpcpy(wchar_t *to, const wchar_t *from)
{
    return wcscpy(to, from) + wcslen(from);
}

wchar_t *wcpncpy(wchar_t *to, const wchar_t *from, size_t size)
{
    size_t length = wcsnlen(from, size);
    return wmemset(wmemcpy(to, from, length) + length, 0, size - length);
}

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t size)
{
    wcpncpy(to, from, size);
    return to;
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit)
{
    size_t length = wcsnlen(from, limit);
    wmemcpy(to + wcslen(to), from, length)[length] = 0;
    return to;
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from)
{
    return wcsncat(to, from, -1);
}

wchar_t *wcsdup(const wchar_t *text)
{
    wchar_t *copy = malloc((wcslen(text) + 1) * sizeof *copy);
    return copy ? wcscpy(copy, text) : NULL;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit)
{
    for (; limit && (*a || *b); limit--, a++, b++)
        if (*a != *b)
            return *a < *b ? -1 : 1;
    return 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b)
{
    return wcsncmp(a, b, -1);
}

ALIAS(wcscmp, wcscoll);

int wcsncasecmp(const wchar_t *a, const wchar_t *b, size_t limit)
{
    for (; limit && (*a || *b); limit--, a++, b++)
        if (towlower(*a) != towlower(*b))
            return towlower(*a) - towlower(*b);
    return 0;
}

int wcscasecmp(const wchar_t *a, const wchar_t *b)
{
    return wcsncasecmp(a, b, -1);
}

size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t size)
{
    size_t length = wcslen(from);
    wmemcpy(to, from, smaller(length + 1, size));
    return length;
}

wchar_t *wcschr(const wchar_t *text, wchar_t character)
{
    for (; *text != character; text++)
        if (!*text)
            return NULL;
    return (wchar_t *)text;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t character)
{
    for (size_t i = wcslen(text) + 1; i--;)
        if (text[i] == character)
            return (wchar_t *)text + i;
    return NULL;
}

static size_t span(const wchar_t *text, const wchar_t *set, bool inside)
{
    size_t length = 0;
    while (text[length] && (wcschr(set, text[length]) != NULL) == inside)
        length++;
    return length;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set)
{
    return span(text, set, true);
}

size_t wcscspn(const wchar_t *text, const wchar_t *set)
{
    return span(text, set, false);
}

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set)
{
    text += wcscspn(text, set);
    return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcsstr(const wchar_t *text, const wchar_t *pattern)
{
    for (size_t length = wcslen(pattern); wcsncmp(text, pattern, length) != 0; text++)
        if (!*text)
            return NULL;
    return (wchar_t *)text;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest)
{
    if (!text && !(text = *rest))
        return NULL;
    text += wcsspn(text, separators);
    if ((*rest = wcspbrk(text, separators)))
        *(*rest)++ = 0;
    return *text ? text : NULL;
}
