#include "stdio/stream.h"
#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

int __open_flags(const char *mode)
{
    int flags;
    switch (*mode) {
    case 'r':
        flags = O_RDONLY;
        break;
    case 'w':
        flags = O_WRONLY | O_CREAT | O_TRUNC;
        break;
    case 'a':
        flags = O_WRONLY | O_CREAT | O_APPEND;
        break;
    default:
        return __fail(EINVAL);
    }
    for (; *mode && *mode != ','; mode++) {
        if (*mode == '+')
            flags = (flags & ~O_ACCMODE) | O_RDWR;
        else if (*mode == 'x')
            flags |= O_EXCL;
        else if (*mode == 'e')
            flags |= O_CLOEXEC;
    }
    return flags;
}

static unsigned stream_flags(int open_flags)
{
    int access = open_flags & O_ACCMODE;
    return (access != O_WRONLY ? STREAM_READS : 0) | (access != O_RDONLY ? STREAM_WRITES : 0) |
           (open_flags & O_APPEND ? STREAM_APPENDS : 0);
}

FILE *__new_stream(int open_flags, const cookie_io_functions_t *functions, size_t cookie_size)
{
    FILE *stream = open_flags < 0 ? NULL : malloc(sizeof *stream + cookie_size + PUSHBACK_BYTES + BUFSIZ);
    if (!stream)
        return NULL;
    memset(stream, 0, sizeof *stream + cookie_size);
    stream->flags = stream_flags(open_flags);
    stream->fd = -1;
    stream->cookie = cookie_size ? stream + 1 : stream;
    stream->buffer = (unsigned char *)(stream + 1) + cookie_size + PUSHBACK_BYTES;
    stream->functions = functions;
    stream->buffering = BUFFERING_UNDECIDED;
    lock_open_streams();
    if ((stream->next = __open_streams))
        stream->next->previous = stream;
    __open_streams = stream;
    unlock_open_streams();
    return stream;
}

static void forget(FILE *stream)
{
    if (stream->flags & STREAM_IS_STATIC) {
        stream->flags = STREAM_IS_STATIC;
        stream->fd = -1;
        stream->read_next = stream->read_end = NULL;
        return;
    }
    lock_open_streams();
    *(stream->previous ? &stream->previous->next : &__open_streams) = stream->next;
    if (stream->next)
        stream->next->previous = stream->previous;
    unlock_open_streams();
    free(stream);
}

static int open_file(const char *path, int flags)
{
    int fd = flags < 0 ? -1 : sys_or_fail(SYS_openat, AT_FDCWD, path, flags, 0666);
    if (fd >= 0 && (flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY))
        sys(SYS_lseek, fd, 0, SEEK_END);
    return fd;
}

FILE *fopen(const char *path, const char *mode)
{
    int flags = __open_flags(mode);
    FILE *stream = __new_stream(flags, &__descriptor_functions, 0);
    if (stream && (stream->fd = open_file(path, flags)) < 0) {
        forget(stream);
        return NULL;
    }
    return stream;
}

FILE *fdopen(int fd, const char *mode)
{
    int flags = __open_flags(mode), actual = sys_or_fail(SYS_fcntl, fd, F_GETFL);
    if (flags < 0 || actual < 0)
        return NULL;
    if ((actual & O_ACCMODE) != O_RDWR && (actual & O_ACCMODE) != (flags & O_ACCMODE)) {
        errno = EINVAL;
        return NULL;
    }
    if (flags & ~actual & O_APPEND) {
        sys(SYS_fcntl, fd, F_SETFL, actual | O_APPEND);
        sys(SYS_lseek, fd, 0, SEEK_END);
    }
    FILE *stream = __new_stream(flags | (actual & O_APPEND), &__descriptor_functions, 0);
    if (stream)
        stream->fd = fd;
    return stream;
}

/* The new file takes over the old descriptor's number, so that child processes see a redirected stdout too. */
FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    char own_path[32];
    int flags = __open_flags(mode), old = stream->fd;
    lock_stream(stream);
    fflush_unlocked(stream);
    int fd = old;
    if (path) {
        fd = open_file(path, flags);
    } else if (flags < 0 || stream_flags(flags) != (stream->flags & stream_flags(O_RDWR | O_APPEND))) {
        snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", old);
        fd = open_file(own_path, flags);
    }
    if (fd >= 0 && old >= 0 && fd != old) {
        sys(SYS_dup3, fd, old, flags & O_CLOEXEC);
        sys(SYS_close, fd);
        fd = old;
    } else if (fd != old) {
        int saved_errno = errno;
        stream->functions->close(stream->cookie);
        errno = saved_errno;
    }
    stream->flags = (stream->flags & STREAM_IS_STATIC) | (fd < 0 ? 0 : stream_flags(flags));
    stream->fd = fd;
    stream->read_next = stream->read_end = NULL;
    stream->functions = &__descriptor_functions;
    stream->cookie = stream;
    stream->buffering = BUFFERING_UNDECIDED;
    stream->orientation = 0;
    unlock_stream(stream);
    return fd < 0 ? NULL : stream;
}

int fclose(FILE *stream)
{
    lock_stream(stream);
    int flushed = fflush_unlocked(stream);
    int closed = stream->functions->close(stream->cookie);
    unlock_stream(stream);
    forget(stream);
    return flushed || closed ? EOF : 0;
}

int remove(const char *path)
{
    long answer = sys(SYS_unlink, path);
    return __syscall_result(answer == -EISDIR ? sys(SYS_rmdir, path) : answer);
}

int rename(const char *from, const char *to)
{
    return sys_or_fail(SYS_rename, from, to);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return sys_or_fail(SYS_renameat, from_folder, from, to_folder, to);
}

ALIAS(fopen, fopen64);
ALIAS(freopen, freopen64);
