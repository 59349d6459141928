/* Who a process is, and what it may use. */
#include "internal/syscall.h"
#include <errno.h>
#include <grp.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

pid_t getpid(void)
{
    return sys(SYS_getpid);
}

pid_t getppid(void)
{
    return sys(SYS_getppid);
}

pid_t gettid(void)
{
    return sys(SYS_gettid);
}

pid_t getpgid(pid_t process)
{
    return sys_or_fail(SYS_getpgid, process);
}

pid_t getpgrp(void)
{
    return getpgid(0);
}

int setpgid(pid_t process, pid_t group)
{
    return sys_or_fail(SYS_setpgid, process, group);
}

int setpgrp(void)
{
    return setpgid(0, 0);
}

pid_t getsid(pid_t process)
{
    return sys_or_fail(SYS_getsid, process);
}

pid_t setsid(void)
{
    return sys_or_fail(SYS_setsid);
}

uid_t getuid(void)
{
    return sys(SYS_getuid);
}

uid_t geteuid(void)
{
    return sys(SYS_geteuid);
}

gid_t getgid(void)
{
    return sys(SYS_getgid);
}

gid_t getegid(void)
{
    return sys(SYS_getegid);
}

int getgroups(int size, gid_t groups[])
{
    return sys_or_fail(SYS_getgroups, size, groups);
}

/* The kernel changes the identity of the calling thread alone. Rather than leave other threads with privileges that
 * the program believes it has dropped, these fail while there are any. */
extern int __thread_count __attribute__((weak));

static int change_identity(long number, long a, long b, long c)
{
    return __threaded && __thread_count > 1 ? __fail(ENOTSUP) : sys_or_fail(number, a, b, c);
}

int setuid(uid_t user)
{
    return change_identity(SYS_setuid, user, 0, 0);
}

int setgid(gid_t group)
{
    return change_identity(SYS_setgid, group, 0, 0);
}

int setreuid(uid_t real, uid_t effective)
{
    return change_identity(SYS_setreuid, real, effective, 0);
}

int setregid(gid_t real, gid_t effective)
{
    return change_identity(SYS_setregid, real, effective, 0);
}

int getresuid(uid_t *real, uid_t *effective, uid_t *saved)
{
    return sys_or_fail(SYS_getresuid, real, effective, saved);
}

int getresgid(gid_t *real, gid_t *effective, gid_t *saved)
{
    return sys_or_fail(SYS_getresgid, real, effective, saved);
}

int setresuid(uid_t real, uid_t effective, uid_t saved)
{
    return change_identity(SYS_setresuid, real, effective, saved);
}

int setresgid(gid_t real, gid_t effective, gid_t saved)
{
    return change_identity(SYS_setresgid, real, effective, saved);
}

int seteuid(uid_t user)
{
    return setresuid(-1, user, -1);
}

int setegid(gid_t group)
{
    return setresgid(-1, group, -1);
}

int setgroups(size_t count, const gid_t *groups)
{
    return change_identity(SYS_setgroups, count, (long)groups, 0);
}

int getrlimit(int resource, struct rlimit *limit)
{
    return sys_or_fail(SYS_prlimit64, 0, resource, NULL, limit);
}

int setrlimit(int resource, const struct rlimit *limit)
{
    return sys_or_fail(SYS_prlimit64, 0, resource, limit, NULL);
}

int getrusage(int who, struct rusage *usage)
{
    return sys_or_fail(SYS_getrusage, who, usage);
}

int getpriority(int kind, id_t who)
{
    long answer = sys_or_fail(SYS_getpriority, kind, who);
    return answer < 0 ? -1 : 20 - answer; /* the kernel keeps its answer positive */
}

int setpriority(int kind, id_t who, int priority)
{
    return sys_or_fail(SYS_setpriority, kind, who, priority);
}

int nice(int change)
{
    if (setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + change) < 0)
        return __fail(EPERM);
    return getpriority(PRIO_PROCESS, 0);
}

int uname(struct utsname *names)
{
    return sys_or_fail(SYS_uname, names);
}

int gethostname(char *name, size_t size)
{
    struct utsname names;
    if (uname(&names) < 0)
        return -1;
    size_t needed = strlen(names.nodename) + 1;
    memcpy(name, names.nodename, smaller(size, needed));
    return size < needed ? __fail(ENAMETOOLONG) : 0;
}

ssize_t getrandom(void *data, size_t size, unsigned flags)
{
    return sys_waiting(SYS_getrandom, data, size, flags);
}

int getentropy(void *data, size_t size)
{
    return size > 256 ? __fail(EIO) : getrandom(data, size, 0) < 0 ? -1 : 0;
}

ALIAS(getrlimit, getrlimit64);
ALIAS(setrlimit, setrlimit64);
