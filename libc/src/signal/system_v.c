/* System V's interface to signals, one at a time. */
#include "internal/libc.h"
#include <signal.h>

/* Returns whether the signal was blocked before, or -1. */
static int change_mask(int how, int signal)
{
    sigset_t one, before;
    sigemptyset(&one);
    if (sigaddset(&one, signal) < 0 || sigprocmask(how, &one, &before) < 0)
        return -1;
    return sigismember(&before, signal);
}

int sighold(int signal)
{
    return change_mask(SIG_BLOCK, signal) < 0 ? -1 : 0;
}

int sigrelse(int signal)
{
    return change_mask(SIG_UNBLOCK, signal) < 0 ? -1 : 0;
}

int sigignore(int signal)
{
    return sigaction(signal, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

sighandler_t sigset(int signal, sighandler_t handler)
{
    struct sigaction action = {.sa_handler = handler}, before;
    if (sigaction(signal, handler == SIG_HOLD ? NULL : &action, &before) < 0)
        return SIG_ERR;
    int was_blocked = change_mask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, signal);
    return was_blocked < 0 ? SIG_ERR : was_blocked ? SIG_HOLD : before.sa_handler;
}
