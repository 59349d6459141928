/* sysconf and its kin. */
#include "internal/libc.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <paths.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static long soft_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) < 0 ? -1 : (long)limit.rlim_cur;
}

long sysconf(int name)
{
    static const struct { int name, value; } constants[] = {
        {_SC_ARG_MAX, 2 << 20}, {_SC_CLK_TCK, 100}, {_SC_NGROUPS_MAX, NGROUPS_MAX}, {_SC_STREAM_MAX, FOPEN_MAX},
        {_SC_JOB_CONTROL, 1}, {_SC_SAVED_IDS, 1}, {_SC_VERSION, _POSIX_VERSION}, {_SC_PAGESIZE, PAGE_BYTES},
        {_SC_LINE_MAX, LINE_MAX}, {_SC_RE_DUP_MAX, RE_DUP_MAX}, {_SC_IOV_MAX, IOV_MAX}, {_SC_THREADS, _POSIX_THREADS},
        {_SC_GETGR_R_SIZE_MAX, 1024}, {_SC_GETPW_R_SIZE_MAX, 1024}, {_SC_LOGIN_NAME_MAX, LOGIN_NAME_MAX},
        {_SC_TTY_NAME_MAX, TTY_NAME_MAX}, {_SC_THREAD_KEYS_MAX, PTHREAD_KEYS_MAX}, {_SC_SYMLOOP_MAX, -1},
        {_SC_THREAD_STACK_MIN, PTHREAD_STACK_MIN}, {_SC_MONOTONIC_CLOCK, _POSIX_VERSION},
        {_SC_HOST_NAME_MAX, HOST_NAME_MAX},
    };
    struct sysinfo system;
    switch (name) {
    case _SC_OPEN_MAX:
        return soft_limit(RLIMIT_NOFILE);
    case _SC_CHILD_MAX:
        return soft_limit(RLIMIT_NPROC);
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN:
        return get_nprocs();
    case _SC_PHYS_PAGES:
    case _SC_AVPHYS_PAGES:
        if (sysinfo(&system) < 0)
            return -1;
        return (name == _SC_PHYS_PAGES ? system.totalram : system.freeram) / PAGE_BYTES;
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (constants[i].name == name)
            return constants[i].value;
    return __fail(EINVAL);
}

ALIAS(sysconf, __sysconf);

int getpagesize(void)
{
    return PAGE_BYTES;
}

int getdtablesize(void)
{
    return soft_limit(RLIMIT_NOFILE);
}

static long file_limit(int name)
{
    static const short limits[] = {
        [_PC_LINK_MAX] = 127, [_PC_MAX_CANON] = MAX_CANON, [_PC_MAX_INPUT] = MAX_INPUT, [_PC_NAME_MAX] = NAME_MAX,
        [_PC_PATH_MAX] = PATH_MAX, [_PC_PIPE_BUF] = PIPE_BUF, [_PC_CHOWN_RESTRICTED] = 1, [_PC_NO_TRUNC] = 1,
        [_PC_VDISABLE] = _POSIX_VDISABLE,
    };
    return (unsigned)name < COUNT_OF(limits) ? limits[name] : __fail(EINVAL);
}

long pathconf(const char *path, int name)
{
    return access(path, F_OK) < 0 ? -1 : file_limit(name);
}

long fpathconf(int fd, int name)
{
    return fcntl(fd, F_GETFD) < 0 ? -1 : file_limit(name);
}

size_t confstr(int name, char *text, size_t size)
{
    if (name != _CS_PATH) {
        errno = EINVAL;
        return 0;
    }
    if (size) {
        *text = 0;
        strncat(text, _PATH_DEFPATH, size - 1);
    }
    return sizeof _PATH_DEFPATH;
}

int getloadavg(double loads[], int count)
{
    struct sysinfo system;
    if (sysinfo(&system) < 0)
        return -1;
    int given = 0;
    for (; given < count && given < 3; given++)
        loads[given] = system.loads[given] / 65536.0;
    return given;
}
