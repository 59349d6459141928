#include "stdio/stream.h"
#include <string.h>

static NOINLINE int put_locked(int byte, FILE *stream)
{
    lock_stream(stream);
    byte = put_byte(stream, byte);
    unlock_stream(stream);
    return byte;
}

int putc(int byte, FILE *stream)
{
    return unlikely(__threaded) ? put_locked(byte, stream) : put_byte(stream, byte);
}

int putchar(int byte)
{
    return unlikely(__threaded) ? put_locked(byte, stdout) : put_byte(stdout, byte);
}

int putc_unlocked(int byte, FILE *stream)
{
    return put_byte(stream, byte);
}

int putchar_unlocked(int byte)
{
    return put_byte(stdout, byte);
}

static size_t put_bytes(FILE *stream, const void *data, size_t length)
{
    if (likely(stream->write_end - stream->write_next >= (ptrdiff_t)length)) {
        unsigned char *to = stream->write_next;
        stream->write_next = to + length;
        memcpy(to, data, length);
        return length;
    }
    size_t taken = __begin_writing(stream) ? __append(stream, data, length) : 0;
    return taken && __end_output(stream) ? taken : 0;
}

size_t fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    size_t length = size * count;
    if (length == 0)
        return 0;
    lock_stream(stream);
    size_t written = put_bytes(stream, data, length);
    unlock_stream(stream);
    return written == length ? count : written / size;
}

int fputs(const char *text, FILE *stream)
{
    size_t length = strlen(text);
    return fwrite(text, 1, length, stream) == length ? 1 : EOF;
}

int puts(const char *text)
{
    FILE *stream = stdout;
    size_t length = strlen(text);
    lock_stream(stream);
    bool written = put_bytes(stream, text, length) == length && put_byte(stream, '\n') != EOF;
    unlock_stream(stream);
    return written ? (int)smaller(length + 1, 0x7fffffff) : EOF;
}

int putw(int word, FILE *stream)
{
    return fwrite(&word, sizeof word, 1, stream) ? 0 : EOF;
}

ALIAS(putc, fputc);
ALIAS(putc, _IO_putc);
ALIAS(putc_unlocked, fputc_unlocked);
ALIAS(fputs, fputs_unlocked);
ALIAS(fwrite, fwrite_unlocked);
