/* Sets up the shadow before any checked code runs, and turns a crash into a report. */
#include "check/check.h"
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { SIGNAL_STACK = 128 << 10, STACK_ALLOWANCE = 4, LARGEST_RAISED_STACK = 16 << 20, FAULT_WAS_WRITE = 2 };

static struct frame no_call;
_Thread_local struct frame *__check_frame = &no_call;
size_t __check_stack_limit, __check_memory_limit;

void *__check_reserve(size_t size)
{
    static size_t used;
    if (size > REGION_SIZE - used)
        __fatal("--check: out of room for its own records");
    used += round_up(size, 16);
    return (char *)REGIONS_START + used - round_up(size, 16);
}

static void reserve_range(size_t start, size_t end)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if ((size_t)sys(SYS_mmap, start, end - start, PROT_READ | PROT_WRITE, flags, -1, 0) != start) {
        static const char message[] = "--check: cannot reserve addresses for shadow memory; lift 'ulimit -v', or "
                                      "give --check to 'tcc-py emu' along with --max-memory\n";
        sys(SYS_write, STDERR_FILENO, message, sizeof message - 1);
        _exit(1);
    }
    sys(SYS_madvise, start, end - start, MADV_DONTDUMP);
}

/* Checked functions have larger frames, and a recursion that fits without --check should fit with it. */
static void enlarge_stack(void)
{
    struct rlimit stack = {8 << 20, 0};
    getrlimit(RLIMIT_STACK, &stack);
    __check_stack_limit = smaller(stack.rlim_cur, REGION_SIZE);
    if (stack.rlim_cur <= LARGEST_RAISED_STACK) {
        stack.rlim_cur = smaller(stack.rlim_cur * STACK_ALLOWANCE, stack.rlim_max);
        setrlimit(RLIMIT_STACK, &stack);
    }
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    if (info->si_code <= 0) { /* it was sent, and now has its default action again */
        raise(signal);
        return;
    }
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    size_t address = (size_t)info->si_addr;
    if (address - (registers[REG_RSP] - PAGE_BYTES) < 16 * PAGE_BYTES)
        __check_stack_overflow(NULL, 0);
    bool is_known = info->si_code != SI_KERNEL;
    __check_fault(info->si_addr, is_known, registers[REG_ERR] & FAULT_WAS_WRITE, address == (size_t)registers[REG_RIP]);
}

void __check_start(void)
{
    reserve_range(SHADOW_START, SHADOW_END);
    reserve_range(REGIONS_START, REGIONS_END);
    __check_mark(NULL, PAGE_BYTES, NULL_PAGE);
    for (const struct global *global = __start___check_globals; global < __stop___check_globals; global++) {
        __check_mark(global->start - GLOBAL_GAP, GLOBAL_GAP, AROUND_GLOBAL);
        __check_mark(global->start + global->size, GLOBAL_GAP, AROUND_GLOBAL);
    }
    enlarge_stack();
    struct rlimit memory = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &memory);
    __check_memory_limit = memory.rlim_cur;
    sigaltstack(&(stack_t){.ss_sp = __check_reserve(SIGNAL_STACK), .ss_size = SIGNAL_STACK}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
}

void __check_finish(void)
{
    extern const char __check_ignores_leaks __attribute__((weak));
    if (!&__check_ignores_leaks && __check_report_leaks())
        _exit(1);
}
