/* Whole strings between bytes and wchar_t, and the wide forms of strtol, strtod and strftime. */
#include "locale/locale.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)

size_t mbsnrtowcs(wchar_t *out, const char **source, size_t available, size_t room, mbstate_t *state)
{
    static mbstate_t own_state;
    if (!state)
        state = &own_state;
    mbstate_t working = *state;
    const char *next = *source;
    size_t count = 0;
    for (; available && (!out || count < room); count++) {
        size_t length = 1;
        if (*next <= 0 || working.__pending)
            length = mbrtowc(out ? out + count : NULL, next, available, &working);
        else if (out)
            out[count] = *next;
        if (length == 0 || length >= INCOMPLETE) {
            next = length == 0 ? NULL : length == INCOMPLETE ? next + available : next;
            count = length == INVALID ? INVALID : count;
            break;
        }
        next += length;
        available -= length;
    }
    if (out) {
        *source = next;
        *state = working;
    }
    return count;
}

size_t wcsnrtombs(char *out, const wchar_t **source, size_t available, size_t room, mbstate_t *state)
{
    size_t total = 0;
    const wchar_t *next = *source;
    for (; available && (!out || total < room); available--, next++) {
        if ((unsigned)*next < 0x80) {
            if (out)
                out[total] = *next;
            if (!*next) {
                next = NULL;
                break;
            }
            total++;
            continue;
        }
        char bytes[MB_LEN_MAX];
        size_t length = wcrtomb(bytes, *next, state);
        if (length == INVALID || (out && length > room - total)) {
            total = length == INVALID ? INVALID : total;
            break;
        }
        if (out)
            memcpy(out + total, bytes, length);
        total += length;
    }
    if (out)
        *source = next;
    return total;
}

size_t mbsrtowcs(wchar_t *out, const char **source, size_t room, mbstate_t *state)
{
    return mbsnrtowcs(out, source, -1, room, state);
}

size_t wcsrtombs(char *out, const wchar_t **source, size_t room, mbstate_t *state)
{
    return wcsnrtombs(out, source, -1, room, state);
}

size_t mbstowcs(wchar_t *out, const char *source, size_t room)
{
    return mbsrtowcs(out, &source, room, &(mbstate_t){0});
}

size_t wcstombs(char *out, const wchar_t *source, size_t room)
{
    return wcsrtombs(out, &source, room, NULL);
}

/* A number is ASCII, so the narrow function can read a copy of the first word, and its end carries over. */
static char *copy_first_word(const wchar_t *text)
{
    size_t length = wcsspn(text, L" \t\n\v\f\r");
    while (text[length] > ' ' && text[length] < 0x7f && text[length] != ',')
        length++;
    char *copy = malloc(length + 1);
    if (copy) {
        copy[length] = 0;
        while (length--)
            copy[length] = text[length];
    }
    return copy;
}

#define RETURN_CONVERTED(type, call) \
    char *copy = copy_first_word(text), *copy_end = copy; \
    type value = copy ? call : 0; \
    if (end) \
        *end = (wchar_t *)text + (copy_end - copy); \
    free(copy); \
    return value

long wcstol(const wchar_t *text, wchar_t **end, int base)
{
    RETURN_CONVERTED(long, strtol(copy, &copy_end, base));
}

unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base)
{
    RETURN_CONVERTED(unsigned long, strtoul(copy, &copy_end, base));
}

float wcstof(const wchar_t *text, wchar_t **end)
{
    RETURN_CONVERTED(float, strtof(copy, &copy_end));
}

double wcstod(const wchar_t *text, wchar_t **end)
{
    RETURN_CONVERTED(double, strtod(copy, &copy_end));
}

long double wcstold(const wchar_t *text, wchar_t **end)
{
    RETURN_CONVERTED(long double, strtold(copy, &copy_end));
}

long long wcstoll(const wchar_t *text, wchar_t **end, int base)
{
    return wcstol(text, end, base);
}

unsigned long long wcstoull(const wchar_t *text, wchar_t **end, int base)
{
    return wcstoul(text, end, base);
}

ALIAS(wcstol, wcstoimax);
ALIAS(wcstoul, wcstoumax);

/* Each directive goes through strftime, whose results are ASCII. */
size_t wcsftime(wchar_t *out, size_t room, const wchar_t *format, const struct tm *time)
{
    size_t count = 0;
    while (*format && count < room) {
        size_t length = *format == '%' ? 2 + wcsspn(format + 1, L"_-^#+EO0123456789") : 0;
        char directive[32] = "", text[256];
        if (!length || length >= sizeof directive || format[length - 1] <= 0 || format[length - 1] >= 0x80) {
            out[count++] = *format++;
            continue;
        }
        for (size_t i = 0; i < length; i++)
            directive[i] = *format++;
        length = strftime(text, sizeof text, directive, time);
        for (size_t i = 0; i < length && count < room; i++)
            out[count++] = (unsigned char)text[i];
    }
    if (count == room)
        return 0;
    out[count] = 0;
    return count;
}
