/* What the kernel keeps for a running thread: its priority, processors and name. */
#include "thread/thread.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

enum { NAME_SIZE = 16 };

static int id_of(pthread_t handle)
{
    return thread_id((struct thread *)handle);
}

int pthread_getschedparam(pthread_t handle, int *policy, struct sched_param *parameters)
{
    *policy = sys(SYS_sched_getscheduler, id_of(handle));
    return -sys(SYS_sched_getparam, id_of(handle), parameters);
}

int pthread_setschedparam(pthread_t handle, int policy, const struct sched_param *parameters)
{
    return -sys(SYS_sched_setscheduler, id_of(handle), policy, parameters);
}

int pthread_getaffinity_np(pthread_t handle, size_t size, cpu_set_t *set)
{
    return sched_getaffinity(id_of(handle), size, set) < 0 ? errno : 0;
}

int pthread_setaffinity_np(pthread_t handle, size_t size, const cpu_set_t *set)
{
    return -sys(SYS_sched_setaffinity, id_of(handle), size, set);
}

/* Reads or writes the file that holds another thread's name. Returns the kernel's answer. */
static long transfer_name(pthread_t handle, long call, const char *name, size_t size)
{
    char path[sizeof "/proc/self/task/2147483647/comm"];
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", id_of(handle));
    long fd = sys(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fd;
    long answer = sys(call, fd, name, size);
    sys(SYS_close, fd);
    return answer;
}

int pthread_setname_np(pthread_t handle, const char *name)
{
    size_t length = strlen(name);
    if (length >= NAME_SIZE)
        return ERANGE;
    long answer =
        handle == pthread_self() ? sys(SYS_prctl, PR_SET_NAME, name) : transfer_name(handle, SYS_write, name, length);
    return answer < 0 ? -answer : 0;
}

int pthread_getname_np(pthread_t handle, char *name, size_t size)
{
    if (size < NAME_SIZE)
        return ERANGE;
    if (handle == pthread_self())
        return -sys(SYS_prctl, PR_GET_NAME, name);
    long answer = transfer_name(handle, SYS_read, name, NAME_SIZE);
    if (answer > 0)
        name[answer - 1] = 0; /* over its newline */
    return answer < 0 ? -answer : 0;
}
