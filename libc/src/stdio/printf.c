/* printf to a stream or a string. */
#include "stdio/stream.h"
#include "stdio/format.h"
#include <limits.h>
#include <string.h>

/* The sink's window is the free part of the stream's own buffer. */
struct stream_sink {
    struct sink sink;
    FILE *stream;
};

static void overflow_stream(struct sink *sink, const char *data, size_t length)
{
    FILE *stream = ((struct stream_sink *)sink)->stream;
    stream->write_next = (unsigned char *)sink->next;
    sink->failed |= __append(stream, data, length) != length;
    sink->next = (char *)stream->write_next;
}

int vfprintf(FILE *stream, const char *format, va_list arguments)
{
    int result = -1;
    lock_stream(stream);
    if (__begin_writing(stream)) {
        char *next = (char *)stream->write_next, *end = (char *)stream->buffer + BUFSIZ;
        struct stream_sink out = {{next, end, .overflow = overflow_stream}, stream};
        result = __format(&out.sink, format, arguments, __format_text);
        stream->write_next = (unsigned char *)out.sink.next;
        if (stream->buffering != _IOFBF && !__end_output(stream))
            result = -1;
    }
    unlock_stream(stream);
    return result;
}

static void overflow_string(struct sink *sink, const char *data, size_t length)
{
    memcpy(sink->next, data, sink->end - sink->next);
    sink->next = sink->end;
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    struct sink sink = {text, text + (size ? smaller(size - 1, INT_MAX) : 0), .overflow = overflow_string};
    int result = __format(&sink, format, arguments, __format_text);
    if (size)
        *sink.next = 0;
    return result;
}

int vprintf(const char *format, va_list arguments)
{
    return vfprintf(stdout, format, arguments);
}

int vsprintf(char *text, const char *format, va_list arguments)
{
    return vsnprintf(text, -1, format, arguments);
}

int printf(const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfprintf(stdout, format, arguments));
}

int fprintf(FILE *stream, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfprintf(stream, format, arguments));
}

int sprintf(char *text, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vsnprintf(text, -1, format, arguments));
}

int snprintf(char *text, size_t size, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vsnprintf(text, size, format, arguments));
}
