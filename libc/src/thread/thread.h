/* What the library keeps for each thread. The fs register points at it, and thread-local variables lie just below. */
#ifndef THREAD_THREAD_H
#define THREAD_THREAD_H

#include "internal/syscall.h"

struct timespec;

struct thread {
    struct thread *self;         /* the ABI wants this at offset 0 ... */
    void *(*start)(void *);
    void *argument_or_result;
    void (*act_on_cancel)(void); /* set while a cancellation is due; syscall.s knows the offset */
    int *error;
    unsigned long canary;        /* ... and the stack protector's value at offset 40 */
    int id;
    int running;                 /* the kernel clears it, and wakes pthread_join, when the thread is gone */
    int state;
    int own_error;
    int held;                    /* it waits to start until it has been given its priority */
    bool cancel_requested, cancel_disabled, cancel_at_once;
    struct __cleanup *cleanups;
    struct specific *specifics;
    size_t specific_count;
    void *mapping;
    size_t mapping_size;
    unsigned long signal_mask;
};

static inline struct thread *this_thread(void)
{
    struct thread *thread;
    __asm__("movq %%fs:0, %0" : "=r"(thread));
    return thread;
}

/* The kernel's number for it. The first thread's record lacks that until there is a second. */
static inline int thread_id(const struct thread *thread)
{
    return thread == this_thread() ? sys(SYS_gettid) : thread->id;
}

/* The bytes that a thread's record and its thread-local variables need. */
size_t __thread_area_size(void);

/* Lays both out in zeroed memory of that size. */
struct thread *__make_thread(char *area);

/* Sleeps while *word == value, at most until the deadline if there is one. Returns 0, EINTR, ETIMEDOUT or EINVAL. */
int __futex_wait(int *word, int value, const struct timespec *deadline, int clock, bool cancellable);
void __futex_wake(int *word, int count);

/* __acquire with a deadline on CLOCK_REALTIME. Returns 0 or an error number. */
int __acquire_before(int *word, const struct timespec *deadline);

static inline bool compare_and_swap(int *word, int expected, int desired)
{
    return __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static inline int atomic_read(const int *word)
{
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);
}

static inline int atomic_add(int *word, int amount)
{
    return __atomic_add_fetch(word, amount, __ATOMIC_SEQ_CST);
}

enum { EVERY_WAITER = 0x7fffffff };

#endif
