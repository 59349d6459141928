#include "internal/syscall.h"
#include <sched.h>
#include <string.h>

int sched_yield(void)
{
    return sys_or_fail(SYS_sched_yield);
}

int sched_get_priority_min(int policy)
{
    return sys_or_fail(SYS_sched_get_priority_min, policy);
}

int sched_get_priority_max(int policy)
{
    return sys_or_fail(SYS_sched_get_priority_max, policy);
}

int sched_getparam(pid_t process, struct sched_param *parameters)
{
    return sys_or_fail(SYS_sched_getparam, process, parameters);
}

int sched_getscheduler(pid_t process)
{
    return sys_or_fail(SYS_sched_getscheduler, process);
}

int sched_setscheduler(pid_t process, int policy, const struct sched_param *parameters)
{
    return sys_or_fail(SYS_sched_setscheduler, process, policy, parameters);
}

int sched_setparam(pid_t process, const struct sched_param *parameters)
{
    int policy = sched_getscheduler(process);
    return policy < 0 ? -1 : sched_setscheduler(process, policy, parameters);
}

int sched_getcpu(void)
{
    unsigned cpu;
    return sys_or_fail(SYS_getcpu, &cpu, NULL, NULL) < 0 ? -1 : (int)cpu;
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
