/* The system calls on open files. */
#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/uio.h>
#include <unistd.h>

static int open_in(int folder, const char *path, int flags, va_list arguments)
{
    bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = creates ? va_arg(arguments, mode_t) : 0;
    return sys_waiting(SYS_openat, folder, path, flags, mode);
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int fd = open_in(AT_FDCWD, path, flags, arguments);
    va_end(arguments);
    return fd;
}

int openat(int folder, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int fd = open_in(folder, path, flags, arguments);
    va_end(arguments);
    return fd;
}

int fcntl(int fd, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    long argument = va_arg(arguments, long);
    va_end(arguments);
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC || command == F_SETFD || command == F_SETFL)
        argument = (int)argument;
    return sys_or_fail(SYS_fcntl, fd, command, argument);
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return sys_or_fail(SYS_ioctl, fd, request, argument);
}

int creat(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

int close(int fd)
{
    return sys_or_fail(SYS_close, fd);
}

int close_range(unsigned first, unsigned last, int flags)
{
    return sys_or_fail(SYS_close_range, first, last, flags);
}

void closefrom(int first)
{
    first = first < 0 ? 0 : first;
    if (close_range(first, ~0U, 0) < 0) /* Linux before 5.9 */
        for (int fd = getdtablesize(); fd-- > first;)
            sys(SYS_close, fd);
}

ssize_t read(int fd, void *data, size_t size)
{
    return sys_waiting(SYS_read, fd, data, size);
}

ssize_t write(int fd, const void *data, size_t size)
{
    return sys_waiting(SYS_write, fd, data, size);
}

ssize_t pread(int fd, void *data, size_t size, off_t offset)
{
    return sys_waiting(SYS_pread64, fd, data, size, offset);
}

ssize_t pwrite(int fd, const void *data, size_t size, off_t offset)
{
    return sys_waiting(SYS_pwrite64, fd, data, size, offset);
}

ssize_t readv(int fd, const struct iovec *pieces, int count)
{
    return sys_waiting(SYS_readv, fd, pieces, count);
}

ssize_t writev(int fd, const struct iovec *pieces, int count)
{
    return sys_waiting(SYS_writev, fd, pieces, count);
}

ssize_t preadv(int fd, const struct iovec *pieces, int count, off_t offset)
{
    return sys_waiting(SYS_preadv, fd, pieces, count, offset, 0);
}

ssize_t pwritev(int fd, const struct iovec *pieces, int count, off_t offset)
{
    return sys_waiting(SYS_pwritev, fd, pieces, count, offset, 0);
}

off_t lseek(int fd, off_t offset, int whence)
{
    return sys_or_fail(SYS_lseek, fd, offset, whence);
}

int dup(int fd)
{
    return sys_or_fail(SYS_dup, fd);
}

int dup2(int fd, int copy)
{
    return sys_or_fail(SYS_dup2, fd, copy);
}

int dup3(int fd, int copy, int flags)
{
    return sys_or_fail(SYS_dup3, fd, copy, flags);
}

int pipe2(int ends[2], int flags)
{
    return sys_or_fail(SYS_pipe2, ends, flags);
}

int pipe(int ends[2])
{
    return pipe2(ends, 0);
}

int fsync(int fd)
{
    return sys_or_fail(SYS_fsync, fd);
}

int fdatasync(int fd)
{
    return sys_or_fail(SYS_fdatasync, fd);
}

void sync(void)
{
    sys(SYS_sync);
}

int ftruncate(int fd, off_t length)
{
    return sys_or_fail(SYS_ftruncate, fd, length);
}

int flock(int fd, int operation)
{
    return sys_or_fail(SYS_flock, fd, operation);
}

int posix_fadvise(int fd, off_t offset, off_t length, int advice)
{
    return -sys(SYS_fadvise64, fd, offset, length, advice);
}

int fallocate(int fd, int mode, off_t offset, off_t length)
{
    return sys_or_fail(SYS_fallocate, fd, mode, offset, length);
}

int posix_fallocate(int fd, off_t offset, off_t length)
{
    return -sys(SYS_fallocate, fd, 0, offset, length);
}

int lockf(int fd, int command, off_t length)
{
    struct flock region = {command == F_ULOCK ? F_UNLCK : F_WRLCK, SEEK_CUR, 0, length};
    if (command < F_ULOCK || command > F_TEST)
        return __fail(EINVAL);
    if (command != F_TEST)
        return fcntl(fd, command == F_LOCK ? F_SETLKW : F_SETLK, &region);
    if (fcntl(fd, F_GETLK, &region) < 0)
        return -1;
    return region.l_type == F_UNLCK ? 0 : __fail(EACCES);
}

int poll(struct pollfd *requests, nfds_t count, int milliseconds)
{
    return sys_waiting(SYS_poll, requests, count, milliseconds);
}

int select(int limit, fd_set *readable, fd_set *writable, fd_set *urgent, struct timeval *timeout)
{
    return sys_waiting(SYS_select, limit, readable, writable, urgent, timeout);
}

int pselect(int limit, fd_set *readable, fd_set *writable, fd_set *urgent, const struct timespec *timeout,
            const sigset_t *mask)
{
    struct timespec left = timeout ? *timeout : (struct timespec){0}; /* the kernel changes it */
    long mask_and_size[2] = {(long)mask, sizeof(long)};
    return sys_waiting(SYS_pselect6, limit, readable, writable, urgent, timeout ? &left : NULL, mask_and_size);
}

int ppoll(struct pollfd *watched, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
    struct timespec left = timeout ? *timeout : (struct timespec){0};
    return sys_waiting(SYS_ppoll, watched, count, timeout ? &left : NULL, mask, sizeof(long));
}

ALIAS(open, open64);
ALIAS(openat, openat64);
ALIAS(creat, creat64);
ALIAS(fcntl, fcntl64);
ALIAS(pread, pread64);
ALIAS(pwrite, pwrite64);
ALIAS(preadv, preadv64);
ALIAS(pwritev, pwritev64);
ALIAS(lseek, lseek64);
ALIAS(ftruncate, ftruncate64);
ALIAS(lockf, lockf64);
ALIAS(posix_fadvise, posix_fadvise64);
ALIAS(fallocate, fallocate64);
ALIAS(posix_fallocate, posix_fallocate64);
