/* scanf from a stream or a string. */
#include "stdio/stream.h"
#include "stdio/format.h"
#include "stdio/scan.h"
#include <string.h>

static bool next_stream_window(struct scanner *scanner)
{
    FILE *stream = scanner->input;
    bool has_more = __refill(stream);
    scanner->source.next = stream->read_next;
    scanner->window_end = stream->read_end;
    return has_more;
}

int vfscanf(FILE *stream, const char *format, va_list arguments)
{
    lock_stream(stream);
    struct scanner scanner = {{stream->read_next}, stream->read_end, .next_window = next_stream_window, stream};
    int result = __scan(&scanner, format, arguments);
    stream->read_next = (unsigned char *)scanner.source.next;
    unlock_stream(stream);
    return result;
}

/* Measuring the string bit by bit keeps a loop of sscanf over a long text linear. */
static bool next_string_window(struct scanner *scanner)
{
    scanner->window_end += strnlen((const char *)scanner->window_end, 128);
    return scanner->source.next != scanner->window_end;
}

int vsscanf(const char *text, const char *format, va_list arguments)
{
    const unsigned char *start = (const unsigned char *)text;
    struct scanner scanner = {{start}, start, .next_window = next_string_window};
    return __scan(&scanner, format, arguments);
}

int vscanf(const char *format, va_list arguments)
{
    return vfscanf(stdin, format, arguments);
}

int scanf(const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfscanf(stdin, format, arguments));
}

int fscanf(FILE *stream, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfscanf(stream, format, arguments));
}

int sscanf(const char *text, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vsscanf(text, format, arguments));
}

#define GLIBC_NAMES(name) \
    ALIAS(name, __isoc99_##name); \
    ALIAS(name, __isoc23_##name)

GLIBC_NAMES(scanf);
GLIBC_NAMES(fscanf);
GLIBC_NAMES(sscanf);
GLIBC_NAMES(vscanf);
GLIBC_NAMES(vfscanf);
GLIBC_NAMES(vsscanf);
