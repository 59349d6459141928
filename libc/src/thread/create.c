/* The life of a thread. One mapping holds its guard page, its stack, its thread-local variables and its record, whose
 * address is its pthread_t. */
#include "thread/thread.h"
#include "stdio/stream.h"
#include "malloc/heap.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { JOINABLE, DETACHED, FINISHED };
enum { DEFAULT_STACK = 8 << 20, CANCEL_SIGNAL = 32 };

/* Share memory, files and signal handlers; set the fs register; store the id; clear `running` at the end. */
enum { CLONE_FLAGS = 0x100 | 0x200 | 0x400 | 0x800 | 0x10000 | 0x40000 | 0x80000 | 0x100000 | 0x200000 };

long __clone_thread(long flags, void *stack, int *id, int *cleared_at_exit, struct thread *, void (*start)(void));
_Noreturn void __unmap_and_exit(void *mapping, size_t size);
void __destroy_specifics(void) __attribute__((weak));
int __set_action(int signal, const struct sigaction *, struct sigaction *old);
extern const char __cancel_window[], __cancel_window_end[];

int __thread_count = 1;

static unsigned long set_signal_mask(unsigned long mask)
{
    unsigned long old;
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
    return old;
}

/* The first thread learns its id, and has the kernel announce its end as it does for the others. */
static void begin_threads(void)
{
    struct thread *self = this_thread();
    self->id = sys(SYS_set_tid_address, &self->running);
    __threaded = true;
}

static void run_thread(void)
{
    struct thread *self = this_thread();
    while (atomic_read(&self->held))
        __futex_wait(&self->held, 1, NULL, 0, false);
    if (!self->start)
        pthread_exit(NULL);
    set_signal_mask(self->signal_mask);
    pthread_exit(self->start(self->argument_or_result));
}

/* Lets a held thread go. If it may not have that priority, it ends without having run the program's code. */
static int schedule(struct thread *thread, const pthread_attr_t *attributes)
{
    struct sched_param parameters = {attributes->__priority};
    int error = -sys(SYS_sched_setscheduler, thread->id, attributes->__policy, &parameters);
    if (error) {
        thread->start = NULL;
        thread->state = DETACHED;
    }
    atomic_add(&thread->held, -1);
    __futex_wake(&thread->held, 1);
    return error;
}

int pthread_create(pthread_t *result, const pthread_attr_t *given, void *(*start)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (given)
        attributes = *given;
    else
        pthread_attr_init(&attributes);
    size_t guard = attributes.__stack ? 0 : round_up(attributes.__guard_size, PAGE_BYTES);
    size_t stack = attributes.__stack ? 0 : round_up(attributes.__stack_size, PAGE_BYTES);
    size_t size = guard + stack + round_up(__thread_area_size(), PAGE_BYTES);
    char *mapping = (char *)sys(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_STACK, -1, 0);
    if (is_error((long)mapping))
        return EAGAIN;
    if (guard)
        sys(SYS_mprotect, mapping, guard, PROT_NONE);
    if (!__threaded)
        begin_threads();

    struct thread *thread = __make_thread(mapping + guard + stack);
    thread->start = start;
    thread->argument_or_result = argument;
    thread->error = &thread->own_error;
    thread->canary = this_thread()->canary;
    thread->state = attributes.__detached ? DETACHED : JOINABLE;
    thread->held = attributes.__is_scheduled;
    thread->mapping = mapping;
    thread->mapping_size = size;
    char *top = attributes.__stack ? (char *)attributes.__stack + attributes.__stack_size : mapping + guard + stack;
    top -= (size_t)top % 16;
    *result = (pthread_t)thread;

    atomic_add(&__thread_count, 1);
    unsigned long mask = thread->signal_mask = set_signal_mask(-1);
    long answer = __clone_thread(CLONE_FLAGS, top, &thread->id, &thread->running, thread, run_thread);
    set_signal_mask(mask);
    if (answer >= 0)
        return attributes.__is_scheduled ? schedule(thread, &attributes) : 0;
    atomic_add(&__thread_count, -1);
    sys(SYS_munmap, mapping, size);
    return answer == -ENOMEM ? EAGAIN : -answer;
}

void pthread_exit(void *result)
{
    struct thread *self = this_thread();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    while (self->cleanups)
        _pthread_cleanup_pop(self->cleanups, true);
    if (__destroy_specifics)
        __destroy_specifics();
    self->argument_or_result = result;
    if (atomic_add(&__thread_count, -1) == 0)
        exit(0);
    set_signal_mask(-1);
    if (!compare_and_swap(&self->state, JOINABLE, FINISHED) && self->mapping) {
        sys(SYS_set_tid_address, NULL);
        __unmap_and_exit(self->mapping, self->mapping_size);
    }
    for (;;)
        sys(SYS_exit, 0);
}

int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *deadline)
{
    struct thread *thread = (struct thread *)handle;
    if (thread == this_thread())
        return EDEADLK;
    if (atomic_read(&thread->state) == DETACHED)
        return EINVAL;
    while (atomic_read(&thread->running)) {
        int error = __futex_wait(&thread->running, 1, deadline, CLOCK_REALTIME, true);
        if (error && error != EINTR)
            return error;
    }
    if (result)
        *result = thread->argument_or_result;
    if (thread->mapping)
        sys(SYS_munmap, thread->mapping, thread->mapping_size);
    return 0;
}

int pthread_join(pthread_t handle, void **result)
{
    return pthread_timedjoin_np(handle, result, NULL);
}

int pthread_tryjoin_np(pthread_t handle, void **result)
{
    return atomic_read(&((struct thread *)handle)->running) ? EBUSY : pthread_join(handle, result);
}

int pthread_detach(pthread_t handle)
{
    return compare_and_swap(&((struct thread *)handle)->state, JOINABLE, DETACHED) ? 0 : pthread_join(handle, NULL);
}

pthread_t pthread_self(void)
{
    return (pthread_t)this_thread();
}

int pthread_equal(pthread_t a, pthread_t b)
{
    return a == b;
}

int pthread_kill(pthread_t handle, int signal)
{
    struct thread *thread = (struct thread *)handle;
    if (!atomic_read(&thread->running))
        return 0;
    return -sys(SYS_tgkill, sys(SYS_getpid), thread_id(thread), signal);
}

static void reset_stream_lock(FILE *stream)
{
    if (stream->lock.owner != this_thread())
        stream->lock = (struct recursive_lock){0};
}

pid_t __fork_with_threads(void)
{
    lock_open_streams();
    lock(&__heap_lock);
    long answer = sys(SYS_fork);
    unlock(&__heap_lock);
    unlock_open_streams();
    if (answer == 0) {
        __thread_count = 1;
        begin_threads();
        for (FILE *stream = __open_streams; stream; stream = stream->next)
            reset_stream_lock(stream);
        for (size_t fd = 0; fd < COUNT_OF(__standard_streams); fd++)
            reset_stream_lock(&__standard_streams[fd]);
    }
    return answer;
}

/* Cancellation. The request is a signal, so that it also reaches a thread that waits in the kernel. */

static void act_on_cancel(void)
{
    pthread_exit(PTHREAD_CANCELED);
}

static void review_cancellation(struct thread *self, bool may_act)
{
    self->act_on_cancel = self->cancel_requested && !self->cancel_disabled ? act_on_cancel : NULL;
    if (self->act_on_cancel && (may_act || self->cancel_at_once))
        act_on_cancel();
}

static void receive_cancel(int signal, siginfo_t *info, void *context)
{
    const char *place = (const char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    this_thread()->cancel_requested = true;
    review_cancellation(this_thread(), place >= __cancel_window && place < __cancel_window_end);
}

int pthread_cancel(pthread_t handle)
{
    struct sigaction action = {.sa_sigaction = receive_cancel, .sa_flags = SA_SIGINFO | SA_RESTART};
    __set_action(CANCEL_SIGNAL, &action, NULL);
    if (!__threaded)
        begin_threads();
    __atomic_store_n(&((struct thread *)handle)->cancel_requested, true, __ATOMIC_SEQ_CST);
    return pthread_kill(handle, CANCEL_SIGNAL);
}

static int change_cancel_setting(bool *setting, int value, int *old)
{
    if (value != 0 && value != 1)
        return EINVAL;
    if (old)
        *old = *setting;
    *setting = value;
    review_cancellation(this_thread(), false);
    return 0;
}

int pthread_setcancelstate(int state, int *old)
{
    return change_cancel_setting(&this_thread()->cancel_disabled, state, old);
}

int pthread_setcanceltype(int type, int *old)
{
    return change_cancel_setting(&this_thread()->cancel_at_once, type, old);
}

void pthread_testcancel(void)
{
    review_cancellation(this_thread(), true);
}

void _pthread_cleanup_push(struct __cleanup *cleanup, void (*function)(void *), void *argument)
{
    *cleanup = (struct __cleanup){function, argument, this_thread()->cleanups};
    this_thread()->cleanups = cleanup;
}

void _pthread_cleanup_pop(struct __cleanup *cleanup, int runs)
{
    this_thread()->cleanups = cleanup->__outer;
    if (runs)
        cleanup->__function(cleanup->__argument);
}

int pthread_attr_init(pthread_attr_t *attributes)
{
    *attributes = (pthread_attr_t){.__stack_size = DEFAULT_STACK, .__guard_size = PAGE_BYTES};
    return 0;
}
