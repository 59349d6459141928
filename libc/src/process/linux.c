/* Calls that only Linux has. */
#include "internal/syscall.h"
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sendfile.h>
#include <sys/sysinfo.h>

int sysinfo(struct sysinfo *result)
{
    return sys_or_fail(SYS_sysinfo, result);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set)
{
    memset(set, 0, size);
    return sys_or_fail(SYS_sched_getaffinity, process, size, set) < 0 ? -1 : 0;
}

int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *set)
{
    return sys_or_fail(SYS_sched_setaffinity, process, size, set);
}

int __sched_cpucount(size_t size, const cpu_set_t *set)
{
    int count = 0;
    for (size_t cpu = 0; cpu < 8 * size; cpu++)
        count += CPU_ISSET(cpu, set);
    return count;
}

int get_nprocs(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

ALIAS(get_nprocs, get_nprocs_conf);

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

int epoll_wait(int set, struct epoll_event *events, int count, int milliseconds)
{
    return sys_waiting(SYS_epoll_wait, set, events, count, milliseconds);
}

ssize_t sendfile(int to, int from, off_t *offset, size_t size)
{
    return sys_or_fail(SYS_sendfile, to, from, offset, size);
}

ALIAS(sendfile, sendfile64);
