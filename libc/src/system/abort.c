/* Ending the process at once. */
#include "internal/syscall.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void _exit(int status)
{
    for (;;)
        sys(SYS_exit_group, status);
}

ALIAS(_exit, _Exit);

int raise(int signal)
{
    return sys_or_fail(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), signal);
}

void abort(void)
{
    unsigned long only_abort = 1UL << (SIGABRT - 1);
    sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &only_abort, NULL, sizeof only_abort);
    raise(SIGABRT);
    static const long default_action[4]; /* the program's handler returned, or it ignores the signal */
    sys(SYS_rt_sigaction, SIGABRT, default_action, NULL, sizeof only_abort);
    raise(SIGABRT);
    _exit(127);
}

void __fatal(const char *message)
{
    sys(SYS_write, STDERR_FILENO, message, strlen(message));
    sys(SYS_write, STDERR_FILENO, "\n", 1);
    abort();
}
