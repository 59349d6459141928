/* Calls that only Linux has. */
#include "internal/syscall.h"
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/sysinfo.h>
#include <unistd.h>

int sysinfo(struct sysinfo *result)
{
    return sys_or_fail(SYS_sysinfo, result);
}

int get_nprocs(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

ALIAS(get_nprocs, get_nprocs_conf);

long get_phys_pages(void)
{
    return sysconf(_SC_PHYS_PAGES);
}

long get_avphys_pages(void)
{
    return sysconf(_SC_AVPHYS_PAGES);
}

int prlimit(pid_t process, int resource, const struct rlimit *limit, struct rlimit *old)
{
    return sys_or_fail(SYS_prlimit64, process, resource, limit, old);
}

ALIAS(prlimit, prlimit64);

int prctl(int option, ...)
{
    long words[4];
    va_list arguments;
    va_start(arguments, option);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    return sys_or_fail(SYS_prctl, option, words[0], words[1], words[2], words[3]);
}

int epoll_create1(int flags)
{
    return sys_or_fail(SYS_epoll_create1, flags);
}

int epoll_create(int size)
{
    return size > 0 ? epoll_create1(0) : __fail(EINVAL);
}

int epoll_ctl(int set, int operation, int fd, struct epoll_event *event)
{
    return sys_or_fail(SYS_epoll_ctl, set, operation, fd, event);
}

int epoll_pwait(int set, struct epoll_event *events, int count, int milliseconds, const sigset_t *mask)
{
    return sys_waiting(SYS_epoll_pwait, set, events, count, milliseconds, mask, sizeof(long));
}

int epoll_wait(int set, struct epoll_event *events, int count, int milliseconds)
{
    return sys_waiting(SYS_epoll_wait, set, events, count, milliseconds);
}

ssize_t sendfile(int to, int from, off_t *offset, size_t size)
{
    return sys_or_fail(SYS_sendfile, to, from, offset, size);
}

ALIAS(sendfile, sendfile64);
