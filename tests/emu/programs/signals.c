#include "show.h"
#include <setjmp.h>
#include <sys/time.h>

static volatile sig_atomic_t caught;
static volatile long detail;
static sigjmp_buf escape;
static int ends[2];

static void count(int number, siginfo_t *info, void *context)
{
    caught++;
    detail = info->si_value.sival_int;
    if (number == SIGALRM)
        write(ends[1], "x", 1);
}

static void leave(int number, siginfo_t *info, void *context)
{
    detail = (long)info->si_addr;
    siglongjmp(escape, info->si_code);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags}, NULL);
}

static void soon(int which, long interval)
{
    setitimer(which, &(struct itimerval){{0, interval}, {0, 20000}}, NULL);
}

static int descend(volatile char *above)
{
    volatile char here[1000];
    here[0] = *above;
    return descend(here) + here[0];
}

static void masks(void)
{
    sigset_t set, none;
    sigemptyset(&none);
    sigfillset(&set);
    handle(SIGUSR1, count, 0);
    handle(SIGRTMIN + 3, count, 0);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1);
    raise(SIGUSR1);
    sigqueue(getpid(), SIGRTMIN + 3, (union sigval){5});
    sigqueue(getpid(), SIGRTMIN + 3, (union sigval){6});
    SHOW(sigpending(&set) + sigismember(&set, SIGUSR1) + caught);
    SHOW(sigtimedwait(&set, NULL, &(struct timespec){0}));
    SHOW(sigsuspend(&none));
    SHOW(sigprocmask(SIG_SETMASK, &none, &set) + sigismember(&set, SIGUSR1));
    SHOW(caught * 100 + detail);
    SHOW(sigaction(SIGKILL, &(struct sigaction){.sa_handler = SIG_IGN}, NULL));
    handle(SIGUSR1, count, SA_RESETHAND);
    SHOW(IN_CHILD(raise(SIGUSR1) + raise(SIGUSR1)));
}

static void interruptions(void)
{
    char byte;
    struct timespec left;
    pipe(ends);
    handle(SIGALRM, count, SA_RESTART);
    soon(ITIMER_REAL, 0);
    SHOW(read(ends[0], &byte, 1));
    soon(ITIMER_REAL, 0);
    SHOW(nanosleep(&(struct timespec){100}, &left));
    SHOW(left.tv_sec > 50);
    SHOW(alarm(50) + alarm(0));

    /* A loop that makes no system call is interrupted, and finds its memory and registers as it left them. */
    static volatile long in_memory;
    long in_register = 0;
    double half = 0;
    caught = 0;
    handle(SIGPROF, count, 0);
    soon(ITIMER_PROF, 1000);
    for (; caught < 10; in_register++, half += 0.5)
        __atomic_fetch_add(&in_memory, 1, __ATOMIC_RELAXED);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    SHOW(in_memory == in_register && 2 * half == in_register);
}

static void faults(void)
{
    static char spare[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    handle(SIGSEGV, leave, SA_ONSTACK);
    int code = sigsetjmp(escape, 1);
    if (!code)
        *(volatile char *)24 = 1;
    SHOW(code * 100 + detail);
    if (!(code = sigsetjmp(escape, 1)))
        *(volatile char *)"literal" = 1;
    SHOW(code);
    if (!sigsetjmp(escape, 1))
        descend(spare);
    handle(SIGSEGV, leave, 0);
    SHOW(IN_CHILD(descend(spare)));
}

int main(void)
{
    masks();
    interruptions();
    faults();
}
