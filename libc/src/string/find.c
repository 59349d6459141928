#include "internal/libc.h"
#include <string.h>

void *rawmemchr(const void *data, int byte)
{
    return memchr(data, byte, -1);
}

char *strrchr(const char *text, int character)
{
    return memrchr(text, character, strlen(text) + 1);
}

ALIAS(strrchr, rindex);

char *strchrnul(const char *text, int character)
{
    char *found = strchr(text, character);
    return found ? found : (char *)text + strlen(text);
}

/* A byte's part in a set of characters. */
enum { OUTSIDE, INSIDE, END };

static inline void mark(unsigned char parts[256], const char *set)
{
    for (; *set; set++)
        parts[(unsigned char)*set] = INSIDE;
    parts[0] = END;
}

/* How long the run of characters is that have this part. */
static inline size_t span(const char *text, const unsigned char parts[256], int part)
{
    size_t length = 0;
    while (parts[(unsigned char)text[length]] == part)
        length++;
    return length;
}

size_t strspn(const char *text, const char *set)
{
    unsigned char parts[256] = {OUTSIDE};
    mark(parts, set);
    return span(text, parts, INSIDE);
}

size_t strcspn(const char *text, const char *set)
{
    if (set[0] && !set[1])
        return strchrnul(text, *set) - text;
    unsigned char parts[256] = {OUTSIDE};
    mark(parts, set);
    return span(text, parts, OUTSIDE);
}

char *strpbrk(const char *text, const char *set)
{
    text += strcspn(text, set);
    return *text ? (char *)text : NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *token = *rest;
    if (token && (*rest = strpbrk(token, separators)))
        *(*rest)++ = 0;
    return token;
}

char *strtok_r(char *text, const char *separators, char **rest)
{
    if (!text && !(text = *rest))
        return NULL;
    unsigned char parts[256] = {OUTSIDE};
    mark(parts, separators);
    text += span(text, parts, INSIDE);
    char *end = text + span(text, parts, OUTSIDE);
    *rest = *end ? end + 1 : end;
    if (*end)
        *end = 0;
    return *text ? text : NULL;
}

char *strtok(char *text, const char *separators)
{
    static char *rest;
    return strtok_r(text, separators, &rest);
}

/* The GNU function; libgen.h gives the POSIX one. */
char *basename(const char *path)
{
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : (char *)path;
}

char *strcasestr(const char *text, const char *pattern)
{
    size_t length = strlen(pattern);
    for (; strncasecmp(text, pattern, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

int ffsl(long bits)
{
    return bits ? __builtin_ctzl(bits) + 1 : 0;
}

int ffsll(long long bits)
{
    return ffsl(bits);
}

int ffs(int bits)
{
    return ffsl(bits);
}
