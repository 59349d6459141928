/* A stream's position, flags, buffering and lock. */
#include "stdio/stream.h"
#include <errno.h>

int fseeko(FILE *stream, off_t offset, int whence)
{
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END)
        return __fail(EINVAL);
    lock_stream(stream);
    if (whence == SEEK_CUR)
        offset -= stream->read_end - stream->read_next;
    int result = stream->flags & STREAM_IS_WRITING ? fflush_unlocked(stream) : 0;
    if (result == 0)
        result = stream->functions->seek(stream->cookie, &offset, whence);
    if (result == 0) {
        stream->read_next = stream->read_end = NULL;
        stream->flags &= ~STREAM_EOF;
    }
    unlock_stream(stream);
    return result;
}

off_t ftello(FILE *stream)
{
    lock_stream(stream);
    off_t position = 0, unwritten = stream->flags & STREAM_IS_WRITING ? stream->write_next - stream->buffer : 0;
    int whence = unwritten && stream->flags & STREAM_APPENDS ? SEEK_END : SEEK_CUR;
    if (stream->functions->seek(stream->cookie, &position, whence) == 0)
        position += unwritten - (stream->read_end - stream->read_next);
    else
        position = -1;
    unlock_stream(stream);
    return position;
}

void rewind(FILE *stream)
{
    fseeko(stream, 0, SEEK_SET);
    clearerr(stream);
}

int fgetpos(FILE *stream, fpos_t *position)
{
    *position = (fpos_t){ftello(stream), 0};
    return position->__offset < 0 ? -1 : 0;
}

int fsetpos(FILE *stream, const fpos_t *position)
{
    return fseeko(stream, position->__offset, SEEK_SET);
}

int feof(FILE *stream)
{
    return (stream->flags & STREAM_EOF) != 0;
}

int ferror(FILE *stream)
{
    return (stream->flags & STREAM_ERROR) != 0;
}

int fileno(FILE *stream)
{
    return stream->fd >= 0 ? stream->fd : __fail(EBADF);
}

void clearerr(FILE *stream)
{
    lock_stream(stream);
    stream->flags &= ~(STREAM_EOF | STREAM_ERROR);
    unlock_stream(stream);
}

/* Every stream keeps its own buffer, as C allows, so a buffer that goes out of scope too early does no harm. */
int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
        return __fail(EINVAL);
    lock_stream(stream);
    int result = fflush_unlocked(stream);
    stream->buffering = mode;
    unlock_stream(stream);
    return result;
}

void setbuffer(FILE *stream, char *buffer, size_t size)
{
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size);
}

void setbuf(FILE *stream, char *buffer)
{
    setbuffer(stream, buffer, BUFSIZ);
}

void setlinebuf(FILE *stream)
{
    setvbuf(stream, NULL, _IOLBF, 0);
}

void flockfile(FILE *stream)
{
    __acquire_recursive(&stream->lock);
}

int ftrylockfile(FILE *stream)
{
    return __try_recursive(&stream->lock) ? 0 : EBUSY;
}

void funlockfile(FILE *stream)
{
    __release_recursive(&stream->lock);
}

ALIAS(fseeko, fseek);
ALIAS(fseeko, fseeko64);
ALIAS(ftello, ftell);
ALIAS(ftello, ftello64);
ALIAS(fgetpos, fgetpos64);
ALIAS(fsetpos, fsetpos64);
ALIAS(feof, feof_unlocked);
ALIAS(ferror, ferror_unlocked);
ALIAS(fileno, fileno_unlocked);
ALIAS(clearerr, clearerr_unlocked);
