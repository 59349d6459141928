/* Under _FORTIFY_SOURCE, glibc's headers call these in place of the plain functions, adding `room`: the size of the
 * destination as far as the compiler knows it. */
#include "stdio/format.h"
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <syslog.h>
#include <unistd.h>
#include <wchar.h>

static void check(size_t needed, size_t room)
{
    if (needed > room)
        __fatal("*** buffer overflow detected ***: terminated");
}

#define CHECKED(needed, call) (check(needed, room), call)

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    return CHECKED(size, memcpy(to, from, size));
}

void *__memmove_chk(void *to, const void *from, size_t size, size_t room)
{
    return CHECKED(size, memmove(to, from, size));
}

void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    return CHECKED(size, mempcpy(to, from, size));
}

void *__memset_chk(void *to, int byte, size_t size, size_t room)
{
    return CHECKED(size, memset(to, byte, size));
}

void __explicit_bzero_chk(void *to, size_t size, size_t room)
{
    CHECKED(size, explicit_bzero(to, size));
}

char *__strcpy_chk(char *to, const char *from, size_t room)
{
    return CHECKED(strlen(from) + 1, strcpy(to, from));
}

char *__stpcpy_chk(char *to, const char *from, size_t room)
{
    return CHECKED(strlen(from) + 1, stpcpy(to, from));
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room)
{
    return CHECKED(size, strncpy(to, from, size));
}

char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room)
{
    return CHECKED(size, stpncpy(to, from, size));
}

char *__strcat_chk(char *to, const char *from, size_t room)
{
    return CHECKED(strlen(to) + strlen(from) + 1, strcat(to, from));
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room)
{
    return CHECKED(strlen(to) + strnlen(from, limit) + 1, strncat(to, from, limit));
}

char *__fgets_chk(char *to, size_t room, int size, FILE *stream)
{
    return CHECKED(size > 0 ? size : 0, fgets(to, size, stream));
}

size_t __fread_chk(void *to, size_t room, size_t size, size_t count, FILE *stream)
{
    return CHECKED(size * count, fread(to, size, count, stream));
}

ssize_t __read_chk(int fd, void *to, size_t size, size_t room)
{
    return CHECKED(size, read(fd, to, size));
}

ssize_t __pread_chk(int fd, void *to, size_t size, off_t offset, size_t room)
{
    return CHECKED(size, pread(fd, to, size, offset));
}

ssize_t __recv_chk(int fd, void *to, size_t size, size_t room, int flags)
{
    return CHECKED(size, recv(fd, to, size, flags));
}

ssize_t __readlink_chk(const char *path, char *to, size_t size, size_t room)
{
    return CHECKED(size, readlink(path, to, size));
}

char *__getcwd_chk(char *to, size_t size, size_t room)
{
    return CHECKED(size, getcwd(to, size));
}

char *__realpath_chk(const char *path, char *to, size_t room)
{
    return CHECKED(PATH_MAX, realpath(path, to));
}

int __poll_chk(struct pollfd *requests, nfds_t count, int timeout, size_t room)
{
    return CHECKED(count * sizeof *requests, poll(requests, count, timeout));
}

size_t __mbstowcs_chk(wchar_t *to, const char *from, size_t size, size_t room)
{
    return CHECKED(size, mbstowcs(to, from, size));
}

size_t __wcstombs_chk(char *to, const wchar_t *from, size_t size, size_t room)
{
    return CHECKED(size, wcstombs(to, from, size));
}

long __fdelt_chk(long fd)
{
    check(fd, FD_SETSIZE - 1);
    return fd / NFDBITS;
}

int __open_2(const char *path, int flags)
{
    return open(path, flags, 0);
}

int __openat_2(int folder, const char *path, int flags)
{
    return openat(folder, path, flags, 0);
}

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list arguments)
{
    int length = vsnprintf(to, room, format, arguments);
    return CHECKED(length + 1UL, length);
}

int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format, va_list arguments)
{
    return CHECKED(size, vsnprintf(to, size, format, arguments));
}

int __vprintf_chk(int level, const char *format, va_list arguments)
{
    return vprintf(format, arguments);
}

int __vfprintf_chk(FILE *stream, int level, const char *format, va_list arguments)
{
    return vfprintf(stream, format, arguments);
}

int __vdprintf_chk(int fd, int level, const char *format, va_list arguments)
{
    return vdprintf(fd, format, arguments);
}

int __vasprintf_chk(char **text, int level, const char *format, va_list arguments)
{
    return vasprintf(text, format, arguments);
}

int __sprintf_chk(char *to, int level, size_t room, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, __vsprintf_chk(to, level, room, format, arguments));
}

int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, __vsnprintf_chk(to, size, level, room, format, arguments));
}

int __printf_chk(int level, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vprintf(format, arguments));
}

int __fprintf_chk(FILE *stream, int level, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfprintf(stream, format, arguments));
}

int __dprintf_chk(int fd, int level, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vdprintf(fd, format, arguments));
}

int __asprintf_chk(char **text, int level, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vasprintf(text, format, arguments));
}

int __wprintf_chk(int level, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vwprintf(format, arguments));
}

int __fwprintf_chk(FILE *stream, int level, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfwprintf(stream, format, arguments));
}

int __swprintf_chk(wchar_t *to, size_t size, int level, size_t room, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, CHECKED(size, vswprintf(to, size, format, arguments)));
}

int __syslog_chk(int priority, int level, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, (vsyslog(priority, format, arguments), 0));
}

ALIAS(__fgets_chk, __fgets_unlocked_chk);
ALIAS(__fread_chk, __fread_unlocked_chk);
ALIAS(__pread_chk, __pread64_chk);
ALIAS(__open_2, __open64_2);
ALIAS(__openat_2, __openat64_2);
