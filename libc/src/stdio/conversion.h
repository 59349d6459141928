/* Where formatted input and output meet number conversion.
 *
 * printf writes to a sink and scanf reads from a source. Each is a window on some buffer, with a function to call
 * when the window is used up, so the same conversions serve streams and strings. Floating-point conversions are in
 * files of their own behind __format_float and __scan_float, which a target without floats can leave out. */
#ifndef STDIO_CONVERSION_H
#define STDIO_CONVERSION_H

#include <stdbool.h>
#include <stddef.h>

struct sink {
    char *next, *end; /* free room */
    size_t total;     /* bytes written so far, including those that did not fit */
    bool failed;
    void (*overflow)(struct sink *, const char *data, size_t length); /* takes a write that does not fit the room */
};

void __sink_write(struct sink *, const char *data, size_t length);
void __sink_fill(struct sink *, char byte, size_t count);

enum {
    FLAG_LEFT = 1,       /* - */
    FLAG_PLUS = 2,       /* + */
    FLAG_SPACE = 4,      /* a space */
    FLAG_ALTERNATE = 8,  /* # */
    FLAG_ZERO = 16,      /* 0; never set together with FLAG_LEFT */
    FLAG_LONG_DOUBLE = 32 /* the argument was a long double, not a double */
};

/* One % directive of printf. */
struct conversion {
    unsigned flags;
    int width;     /* 0 if absent */
    int precision; /* -1 if absent */
    char letter;
};

/* A field is a prefix (sign, "0x") and a body of `length` bytes, padded to the width. __begin_field writes the
 * padding and prefix that come before the body (zeros under FLAG_ZERO), and returns how many spaces must follow it. */
size_t __begin_field(struct sink *, const struct conversion *, const char *prefix, size_t length);

/* Writes the whole field for one of a A e E f F g G. */
void __format_float(struct sink *, const struct conversion *, long double value);

struct source {
    const unsigned char *next, *end; /* unread input; for a C string, end is NULL and its zero byte stops any number */
    size_t consumed;
    int (*refill)(struct source *); /* moves the window on and returns its first byte, or -1 if there is no more */
};

/* The next byte, or -1 at the end of the input or of the field. */
static inline int source_peek(struct source *source)
{
    return source->next != source->end ? *source->next : source->refill(source);
}

/* Consumes the byte that source_peek returned. There is no way back. */
static inline void source_skip(struct source *source)
{
    source->next++;
    source->consumed++;
}

/* Reads an integer as strtol or strtoul does, after the leading space. Returns its length, as __scan_float does. */
size_t __scan_integer(struct source *, unsigned base, bool is_signed, unsigned long *value);

enum float_type { SCAN_FLOAT, SCAN_DOUBLE, SCAN_LONG_DOUBLE };

/* Reads a floating-point number (leading space is already skipped), rounds it once to `type` and stores it in
 * *value; sets errno to ERANGE as strtod does. Returns how many of the consumed bytes form the number: 0 if there is
 * none, and fewer than were consumed for input such as "1e+x". */
size_t __scan_float(struct source *, enum float_type type, long double *value);

#endif
