#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

static sigjmp_buf escape;
static volatile sig_atomic_t received;
static ucontext_t first, second;

static void note(int number)
{
    received = number;
}

static void leave(int number, siginfo_t *info, void *context)
{
    siglongjmp(escape, (long)info->si_addr);
}

static void count(int a, int b, int c, int d, int e, int f, int g)
{
    printf("coroutine %d\n", a + b + c + d + e + f + g);
    swapcontext(&second, &first);
    puts("coroutine again");
}

int main(void)
{
    jmp_buf buffer;
    switch (setjmp(buffer)) {
    case 0:
        longjmp(buffer, 0);
    case 1:
        puts("zero becomes one");
    }

    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, note);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1);
    printf("blocked %d\n", received);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    printf("unblocked %d\n", received);
    signal(SIGALRM, note);
    ualarm(1000, 0);
    while (received != SIGALRM)
        usleep(1000);

    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = leave, .sa_flags = SA_SIGINFO}, NULL);
    for (volatile long address = 8; address <= 16; address += 8) {
        int fault = sigsetjmp(escape, 1);
        if (!fault)
            *(volatile char *)address = 0;
        printf("fault at %d\n", fault);
    }

    static char stack[65536];
    getcontext(&second);
    second.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    second.uc_link = &first;
    makecontext(&second, (void (*)(void))count, 7, 1, 2, 3, 4, 5, 6, 7);
    swapcontext(&first, &second);
    puts("between");
    swapcontext(&first, &second);
    puts("back");
}
