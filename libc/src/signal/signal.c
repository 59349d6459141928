/* The kernel's signal sets are one word, the first of a sigset_t. Signals 32 and 33 belong to the library. */
#include "internal/syscall.h"
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define RESERVED_SIGNALS (3UL << 31)

enum { SET_BYTES = sizeof(long), SA_RESTORER = 0x04000000 };

struct kernel_action {
    __sighandler_t handler;
    unsigned long flags;
    void (*restorer)(void);
    unsigned long mask;
};

void __restore_rt(void);

static unsigned long interrupting; /* the signals for which siginterrupt turned restarting off */

static unsigned long bit_for(int signal)
{
    return signal > 0 && signal < _NSIG ? 1UL << (signal - 1) & ~RESERVED_SIGNALS : 0;
}

/* sigaction, for the library's own signals too. */
int __set_action(int signal, const struct sigaction *action, struct sigaction *old)
{
    struct kernel_action new, previous;
    if (action) {
        unsigned flags = action->sa_flags | SA_RESTORER;
        new = (struct kernel_action){action->sa_handler, flags, __restore_rt, action->sa_mask.__bits[0]};
    }
    if (sys_or_fail(SYS_rt_sigaction, signal, action ? &new : NULL, &previous, SET_BYTES) < 0)
        return -1;
    if (old)
        *old = (struct sigaction){{previous.handler}, {{previous.mask}}, previous.flags, previous.restorer};
    return 0;
}

int sigaction(int signal, const struct sigaction *action, struct sigaction *old)
{
    return bit_for(signal) ? __set_action(signal, action, old) : __fail(EINVAL);
}

static __sighandler_t install(int signal, __sighandler_t handler, int flags)
{
    struct sigaction action = {{handler}, .sa_flags = flags}, old;
    return sigaction(signal, &action, &old) < 0 ? SIG_ERR : old.sa_handler;
}

__sighandler_t signal(int number, __sighandler_t handler)
{
    return install(number, handler, interrupting & bit_for(number) ? 0 : SA_RESTART);
}

/* What glibc's headers turn signal into under a strict -std: the handler runs once. */
__sighandler_t __sysv_signal(int number, __sighandler_t handler)
{
    return install(number, handler, SA_RESETHAND | SA_NODEFER);
}

int siginterrupt(int signal, int interrupts)
{
    struct sigaction action;
    if (sigaction(signal, NULL, &action) < 0)
        return -1;
    interrupting = interrupts ? interrupting | bit_for(signal) : interrupting & ~bit_for(signal);
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return sigaction(signal, &action, NULL);
}

int sigemptyset(sigset_t *set)
{
    *set = (sigset_t){{0}};
    return 0;
}

int sigfillset(sigset_t *set)
{
    *set = (sigset_t){{~RESERVED_SIGNALS}};
    return 0;
}

int sigaddset(sigset_t *set, int signal)
{
    set->__bits[0] |= bit_for(signal);
    return bit_for(signal) ? 0 : __fail(EINVAL);
}

int sigdelset(sigset_t *set, int signal)
{
    set->__bits[0] &= ~bit_for(signal);
    return bit_for(signal) ? 0 : __fail(EINVAL);
}

int sigismember(const sigset_t *set, int signal)
{
    return signal > 0 && signal < _NSIG ? (set->__bits[0] & bit_for(signal)) != 0 : __fail(EINVAL);
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return -sys(SYS_rt_sigprocmask, how, set, old, SET_BYTES);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return sys_or_fail(SYS_rt_sigprocmask, how, set, old, SET_BYTES);
}

int sigpending(sigset_t *set)
{
    return sys_or_fail(SYS_rt_sigpending, set, SET_BYTES);
}

int sigsuspend(const sigset_t *mask)
{
    return sys_waiting(SYS_rt_sigsuspend, mask, SET_BYTES);
}

int sigaltstack(const stack_t *stack, stack_t *old)
{
    return sys_or_fail(SYS_sigaltstack, stack, old);
}

int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout)
{
    return sys_waiting(SYS_rt_sigtimedwait, set, info, timeout, SET_BYTES);
}

int sigwaitinfo(const sigset_t *set, siginfo_t *info)
{
    return sigtimedwait(set, info, NULL);
}

int sigwait(const sigset_t *set, int *signal)
{
    int received;
    while ((received = sigwaitinfo(set, NULL)) < 0)
        if (errno != EINTR)
            return errno;
    *signal = received;
    return 0;
}

int kill(pid_t process, int signal)
{
    return sys_or_fail(SYS_kill, process, signal);
}

int killpg(pid_t group, int signal)
{
    return group < 0 ? __fail(EINVAL) : kill(-group, signal);
}

int sigqueue(pid_t process, int signal, union sigval value)
{
    siginfo_t info = {signal, 0, SI_QUEUE, {.__size = {0}}};
    info.si_pid = getpid();
    info.si_uid = getuid();
    info.si_value = value;
    return sys_or_fail(SYS_rt_sigqueueinfo, process, signal, &info);
}

int __libc_current_sigrtmin(void)
{
    return SIGRTMIN;
}

int __libc_current_sigrtmax(void)
{
    return SIGRTMAX;
}
