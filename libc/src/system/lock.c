/* Locks on the kernel's futexes. A lock's word is FREE, HELD, or CONTENDED when someone may be asleep on it. */
#include "thread/thread.h"
#include <errno.h>
#include <time.h>

enum { FREE, HELD, CONTENDED };
enum { FUTEX_WAKE = 1, FUTEX_WAIT_BITSET = 9, FUTEX_CLOCK_REALTIME = 256, SPINS = 50 };

/* The futexes are not marked private, so these locks also work in memory that processes share. */
int __futex_wait(int *word, int value, const struct timespec *deadline, int clock, bool cancellable)
{
    if (deadline && deadline->tv_sec < 0)
        return ETIMEDOUT;
    long operation = FUTEX_WAIT_BITSET | (deadline && clock == CLOCK_REALTIME ? FUTEX_CLOCK_REALTIME : 0);
    long (*call)(long, ...) = cancellable ? __syscall_waiting : __syscall;
    long answer = call(WIDEN(SYS_futex, word, operation, value, deadline, 0, ~0U));
    return answer == -EINTR || answer == -ETIMEDOUT || answer == -EINVAL ? -answer : 0;
}

void __futex_wake(int *word, int count)
{
    sys(SYS_futex, word, FUTEX_WAKE, count);
}

int __acquire_before(int *word, const struct timespec *deadline)
{
    for (int spin = 0; spin < SPINS; spin++)
        if (atomic_read(word) == FREE && compare_and_swap(word, FREE, HELD))
            return 0;
    while (__atomic_exchange_n(word, CONTENDED, __ATOMIC_SEQ_CST) != FREE) {
        int error = __futex_wait(word, CONTENDED, deadline, CLOCK_REALTIME, false);
        if (error && error != EINTR)
            return error;
    }
    return 0;
}

void __acquire(int *word)
{
    if (!compare_and_swap(word, FREE, HELD))
        __acquire_before(word, NULL);
}

void __release(int *word)
{
    if (__atomic_exchange_n(word, FREE, __ATOMIC_SEQ_CST) == CONTENDED)
        __futex_wake(word, 1);
}

void __acquire_recursive(struct recursive_lock *lock)
{
    if (lock->owner != this_thread()) {
        __acquire(&lock->word);
        lock->owner = this_thread();
    }
    lock->depth++;
}

bool __try_recursive(struct recursive_lock *lock)
{
    if (lock->owner != this_thread() && !compare_and_swap(&lock->word, FREE, HELD))
        return false;
    lock->owner = this_thread();
    lock->depth++;
    return true;
}

void __release_recursive(struct recursive_lock *lock)
{
    if (lock->owner == this_thread() && --lock->depth == 0) {
        lock->owner = NULL;
        __release(&lock->word);
    }
}
