/* Checks of what a library function is about to touch, or has just written. cc/check/library.py says which go with
 * which function. A limit of -1 is none. */
#include "check/check.h"
#include <stdint.h>
#include <wchar.h>

/* Returns the string's length, up to the limit. */
size_t __check_string(const char *text, size_t limit)
{
    __check_allowed(text, limit > 0, READING_STRING);
    size_t length = strnlen(text, smaller(limit, PTRDIFF_MAX));
    __check_has_value(text, length + (length < limit), READING_STRING);
    return length;
}

void __check_optional_string(const char *text)
{
    if (text)
        __check_string(text, 256);
}

size_t __check_wide_string(const wchar_t *text)
{
    __check_allowed(text, 1, READING_STRING);
    size_t length = wcslen(text);
    __check_has_value(text, (length + 1) * sizeof *text, READING_STRING);
    return length;
}

/* A comparison reads no further than the first difference, and one of case is taken for that. */
void __check_compare(const char *first, const char *second, size_t limit)
{
    __check_allowed(first, limit > 0, READING_STRING);
    __check_allowed(second, limit > 0, READING_STRING);
    size_t same = 0;
    while (same < limit && first[same] && first[same] == second[same])
        same++;
    __check_has_value(first, same + (same < limit), READING_STRING);
    __check_has_value(second, same + (same < limit), READING_STRING);
}

void __check_apart(const char *target, const char *source, size_t size)
{
    size_t distance = target < source ? source - target : target - source;
    if (distance == 0 || distance >= size)
        return;
    __check_allowed(source, size, READING);
    __check_allowed(target, size, WRITING);
    const struct site *site = __check_frame->site;
    __check_report("overlapping-copy", site, "%s copies %s to a place only %s away, so the two overlap",
                   TEXT(site, subject), __check_bytes(size), __check_bytes(distance));
    __check_note_callers(NULL);
    __check_stop("use memmove, which allows that");
}

void __check_move(void *target, const void *source, size_t size)
{
    __check_allowed(source, size, READING);
    __check_allowed(target, size, WRITING);
    __check_copy_shadow(target, source, size);
}

void __check_copy_string(char *target, const char *source)
{
    size_t size = __check_string(source, -1) + 1;
    __check_write(target, size);
    __check_apart(target, source, size);
}

void __check_copy_wide_string(wchar_t *target, const wchar_t *source)
{
    __check_write(target, (__check_wide_string(source) + 1) * sizeof *source);
}

void __check_append(char *target, const char *source, size_t limit)
{
    __check_write(target + __check_string(target, -1), __check_string(source, limit) + 1);
}

void __check_searched(const char *start, size_t size, const char *found)
{
    __check_allowed(start, found ? (size_t)(found + 1 - start) : size, READING);
}

void __check_elements(const void *start, size_t count, size_t size)
{
    __check_allowed(start, count * size, READING);
}

void __check_stream(const void *stream)
{
    __check_allowed(stream, 1, READING);
}

/* A buffer must be as large as the call says, even if less happens to arrive this time. */
void __check_room(void *start, size_t size, long count)
{
    if (count > 0)
        __check_allowed(start, size * count, WRITING);
}

void __check_received(void *start, size_t size, long count)
{
    if (count > 0)
        __check_write(start, size * count);
}

void __check_received_string(char *text)
{
    if (text)
        __check_write(text, strlen(text) + 1);
}

void __check_printed(char *text, size_t room, long length)
{
    if (length >= 0)
        __check_write(text, smaller(room, length + 1));
}
