/* The buffer of a stream, and the three standard streams. */
#include "stdio/stream.h"
#include "internal/syscall.h"
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

static ssize_t read_descriptor(void *stream, char *data, size_t size)
{
    return sys_or_fail(SYS_read, ((FILE *)stream)->fd, data, size);
}

static ssize_t write_descriptor(void *stream, const char *data, size_t size)
{
    return sys_or_fail(SYS_write, ((FILE *)stream)->fd, data, size);
}

static int seek_descriptor(void *stream, off_t *offset, int whence)
{
    *offset = sys_or_fail(SYS_lseek, ((FILE *)stream)->fd, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_descriptor(void *stream)
{
    return sys_or_fail(SYS_close, ((FILE *)stream)->fd);
}

const cookie_io_functions_t __descriptor_functions = {
    read_descriptor, write_descriptor, seek_descriptor, close_descriptor
};

static unsigned char standard_buffers[3][PUSHBACK_BYTES + BUFSIZ];

#define STANDARD_STREAM(number, access, mode) \
    {.flags = access | STREAM_IS_STATIC, .fd = number, .buffer = standard_buffers[number] + PUSHBACK_BYTES, \
     .cookie = &__standard_streams[number], .functions = &__descriptor_functions, .buffering = mode}

FILE __standard_streams[3] = {
    STANDARD_STREAM(0, STREAM_READS, BUFFERING_UNDECIDED),
    STANDARD_STREAM(1, STREAM_WRITES, BUFFERING_UNDECIDED),
    STANDARD_STREAM(2, STREAM_WRITES, _IONBF),
};

FILE *stdin = &__standard_streams[0], *stdout = &__standard_streams[1], *stderr = &__standard_streams[2];
FILE *__open_streams;
struct recursive_lock __open_streams_lock;

static void decide_buffering(FILE *stream)
{
    char settings[64];
    if (stream->buffering == BUFFERING_UNDECIDED)
        stream->buffering = stream->fd >= 0 && sys(SYS_ioctl, stream->fd, TCGETS, settings) == 0 ? _IOLBF : _IOFBF;
    if (!stream->orientation)
        stream->orientation = -1;
}

static bool refuse(FILE *stream)
{
    stream->flags |= STREAM_ERROR;
    errno = EBADF;
    return false;
}

static size_t write_device(FILE *stream, const unsigned char *data, size_t length)
{
    size_t done = 0;
    while (done < length) {
        ssize_t count = stream->functions->write(stream->cookie, (const char *)data + done, length - done);
        if (count <= 0) {
            stream->flags |= STREAM_ERROR;
            break;
        }
        done += count;
    }
    return done;
}

/* Writes out the buffer up to `end`, and keeps the rest. What cannot be written is dropped. */
static bool drain(FILE *stream, unsigned char *end)
{
    size_t length = end - stream->buffer, rest = stream->write_next - end;
    bool written = write_device(stream, stream->buffer, length) == length;
    memmove(stream->buffer, end, rest);
    stream->write_next = stream->buffer + rest;
    return written;
}

int fflush_unlocked(FILE *stream)
{
    if (!stream)
        return fflush(NULL);
    if (stream->flags & STREAM_IS_WRITING) {
        bool written = drain(stream, stream->write_next);
        stream->flags &= ~STREAM_IS_WRITING;
        stream->write_next = stream->write_end = NULL;
        return written ? 0 : EOF;
    }
    /* Input that was read ahead goes back to the file. A pipe cannot take it, so there it stays in the buffer. */
    off_t offset = stream->read_next - stream->read_end;
    int saved_errno = errno;
    if (offset && stream->functions->seek(stream->cookie, &offset, SEEK_CUR) == 0)
        stream->read_next = stream->read_end = NULL;
    errno = saved_errno;
    return 0;
}

static int flush_locked(FILE *stream)
{
    lock_stream(stream);
    int result = fflush_unlocked(stream);
    unlock_stream(stream);
    return result;
}

static int for_all_streams(int (*action)(FILE *))
{
    int result = 0;
    lock_open_streams();
    for (FILE *stream = __open_streams; stream; stream = stream->next)
        result |= action(stream);
    unlock_open_streams();
    for (int fd = 2; fd >= 0; fd--)
        result |= action(&__standard_streams[fd]);
    return result;
}

/* A stream that another thread is waiting to read from stays locked, and must not hold these two up. */
static int flush_output(FILE *stream)
{
    return stream->flags & STREAM_IS_WRITING ? flush_locked(stream) : 0;
}

static int flush_finally(FILE *stream)
{
    return stream->lock.owner ? flush_output(stream) : flush_locked(stream);
}

int fflush(FILE *stream)
{
    return stream ? flush_locked(stream) : for_all_streams(flush_output);
}

void __flush_at_exit(void)
{
    for_all_streams(flush_finally);
}

bool __begin_writing(FILE *stream)
{
    if (likely(stream->flags & STREAM_IS_WRITING))
        return true;
    if (!(stream->flags & STREAM_WRITES))
        return refuse(stream);
    fflush_unlocked(stream);
    decide_buffering(stream);
    stream->flags |= STREAM_IS_WRITING;
    stream->read_next = stream->read_end = NULL;
    stream->write_next = stream->buffer;
    stream->write_end = stream->buffer + (stream->buffering == _IOFBF ? BUFSIZ : 0);
    return true;
}

size_t __append(FILE *stream, const void *data, size_t length)
{
    const unsigned char *bytes = data;
    size_t taken = smaller(length, stream->buffer + BUFSIZ - stream->write_next);
    if (stream->write_next == stream->buffer && length >= BUFSIZ)
        return write_device(stream, bytes, length);
    memcpy(stream->write_next, bytes, taken);
    stream->write_next += taken;
    if (taken == length)
        return length;
    return drain(stream, stream->write_next) ? taken + __append(stream, bytes + taken, length - taken) : 0;
}

bool __end_output(FILE *stream)
{
    if (stream->buffering == _IOFBF)
        return true;
    unsigned char *end = stream->write_next;
    if (stream->buffering == _IOLBF) {
        if (!memchr(stream->buffer, '\n', end - stream->buffer))
            return true;
        while (end[-1] != '\n')
            end--;
    }
    return drain(stream, end);
}

int __overflow(FILE *stream, int byte)
{
    unsigned char data = byte;
    return __begin_writing(stream) && __append(stream, &data, 1) == 1 && __end_output(stream) ? data : EOF;
}

bool __begin_reading(FILE *stream)
{
    if (!(stream->flags & STREAM_READS))
        return refuse(stream);
    decide_buffering(stream);
    return !(stream->flags & STREAM_IS_WRITING) || fflush_unlocked(stream) == 0;
}

size_t __read_device(FILE *stream, void *data, size_t size)
{
    if (!__begin_reading(stream) || stream->flags & STREAM_EOF)
        return 0;
    if (stream->buffering != _IOFBF && stdout->buffering == _IOLBF)
        flush_output(stdout); /* show the prompt before waiting for the answer */
    ssize_t count = stream->functions->read(stream->cookie, data, size);
    if (count > 0)
        return count;
    stream->flags |= count == 0 ? STREAM_EOF : STREAM_ERROR;
    return 0;
}

bool __refill(FILE *stream)
{
    size_t count = __read_device(stream, stream->buffer, stream->buffering == _IONBF ? 1 : BUFSIZ);
    stream->read_next = stream->buffer;
    stream->read_end = stream->buffer + count;
    return count;
}

int __uflow(FILE *stream)
{
    return stream->read_next < stream->read_end || __refill(stream) ? *stream->read_next++ : EOF;
}
