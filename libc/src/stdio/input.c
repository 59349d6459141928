#include "stdio/stream.h"
#include <errno.h>
#include <string.h>

static NOINLINE int get_locked(FILE *stream)
{
    lock_stream(stream);
    int byte = get_byte(stream);
    unlock_stream(stream);
    return byte;
}

int getc(FILE *stream)
{
    return unlikely(__threaded) ? get_locked(stream) : get_byte(stream);
}

int getchar(void)
{
    return unlikely(__threaded) ? get_locked(stdin) : get_byte(stdin);
}

int getc_unlocked(FILE *stream)
{
    return get_byte(stream);
}

int getchar_unlocked(void)
{
    return get_byte(stdin);
}

static bool make_room_in_front(FILE *stream)
{
    unsigned char *start = stream->buffer - PUSHBACK_BYTES, *end = stream->buffer + BUFSIZ;
    if (!stream->read_next)
        stream->read_next = stream->read_end = end;
    if (stream->read_next == start) {
        size_t unread = stream->read_end - start;
        stream->read_next = memmove(end - unread, start, unread);
        stream->read_end = end;
    }
    return stream->read_next > start;
}

int ungetc(int byte, FILE *stream)
{
    lock_stream(stream);
    if (byte != EOF && __begin_reading(stream) && make_room_in_front(stream)) {
        byte = *--stream->read_next = byte;
        stream->flags &= ~STREAM_EOF;
    } else {
        byte = EOF;
    }
    unlock_stream(stream);
    return byte;
}

char *fgets(char *line, int size, FILE *stream)
{
    if (size <= 0)
        return NULL;
    char *out = line;
    bool failed = false;
    lock_stream(stream);
    for (size_t room = size - 1; room;) {
        if (stream->read_next == stream->read_end && !__refill(stream)) {
            failed = out == line || (!(stream->flags & STREAM_EOF) && errno != EAGAIN);
            break;
        }
        size_t length = smaller(room, stream->read_end - stream->read_next);
        unsigned char *newline = memchr(stream->read_next, '\n', length);
        if (newline)
            room = length = newline + 1 - stream->read_next;
        memcpy(out, stream->read_next, length);
        stream->read_next += length;
        out += length;
        room -= length;
    }
    unlock_stream(stream);
    if (failed)
        return NULL;
    *out = 0;
    return line;
}

char *gets(char *line)
{
    int byte = getchar();
    if (byte == EOF)
        return NULL;
    char *out = line;
    for (; byte != EOF && byte != '\n'; byte = getchar())
        *out++ = byte;
    *out = 0;
    return line;
}

size_t fread(void *data, size_t size, size_t count, FILE *stream)
{
    size_t total = size * count, left = total;
    char *out = data;
    lock_stream(stream);
    while (left) {
        size_t length = smaller(left, stream->read_end - stream->read_next);
        if (length) {
            memcpy(out, stream->read_next, length);
            stream->read_next += length;
        } else if (left >= BUFSIZ || stream->buffering == _IONBF) {
            if (!(length = __read_device(stream, out, left)))
                break;
        } else if (!__refill(stream)) {
            break;
        }
        out += length;
        left -= length;
    }
    unlock_stream(stream);
    return left ? (total - left) / size : size ? count : 0;
}

int getw(FILE *stream)
{
    int word;
    return fread(&word, sizeof word, 1, stream) ? word : EOF;
}

ALIAS(getc, fgetc);
ALIAS(getc, _IO_getc);
ALIAS(getc_unlocked, fgetc_unlocked);
ALIAS(fgets, fgets_unlocked);
ALIAS(fread, fread_unlocked);
