/* The engine behind scanf and wscanf.
 *
 * Input comes in windows, from source.next to window_end; source.end also stops at the end of the current field.
 * Wide input has windows of one byte for one character: the character itself if it is ASCII, and otherwise a
 * stand-in that belongs to no number. Conversions of text look at `character` instead. */
#ifndef STDIO_SCAN_H
#define STDIO_SCAN_H

#include "internal/libc.h"
#include "stdio/conversion.h"
#include <stdarg.h>

struct scanner {
    struct source source;
    const unsigned char *window_end;
    size_t field_end; /* as a value of source.consumed */
    bool (*next_window)(struct scanner *); /* false at the end of the input */
    void *input;
    bool is_wide; /* both the input and the format */
    wchar_t character;
    unsigned char stand_in;
};

int __scan(struct scanner *, const void *format, va_list arguments);

/* Reads a number into a float, double or long double, unless `destination` is NULL. False if there is no number. */
bool __scan_float_argument(struct source *, enum float_type, void *destination);

#endif
