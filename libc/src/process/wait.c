#include "internal/syscall.h"
#include <sys/wait.h>

pid_t wait4(pid_t process, int *status, int options, struct rusage *usage)
{
    return sys_waiting(SYS_wait4, process, status, options, usage);
}

pid_t wait3(int *status, int options, struct rusage *usage)
{
    return wait4(WAIT_ANY, status, options, usage);
}

pid_t waitpid(pid_t process, int *status, int options)
{
    return wait4(process, status, options, NULL);
}

pid_t wait(int *status)
{
    return wait4(WAIT_ANY, status, 0, NULL);
}

int waitid(idtype_t kind, id_t id, siginfo_t *info, int options)
{
    return sys_waiting(SYS_waitid, kind, id, info, options, NULL);
}
