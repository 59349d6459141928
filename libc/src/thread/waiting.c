/* Waiting for an event: condition variables, barriers and pthread_once. */
#include "thread/thread.h"
#include <errno.h>
#include <pthread.h>

/* Each signal advances a condition variable's sequence number, and a waiter sleeps only while the number is still
 * the one it saw with the mutex held. So no signal is lost, though a waiter may wake without one, as POSIX allows. */

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes)
{
    *condition = (pthread_cond_t){.__clock = attributes ? attributes->__clock : CLOCK_REALTIME};
    return 0;
}

static void wait_until_left(int *inside)
{
    while (atomic_read(inside))
        sys(SYS_sched_yield);
}

/* Threads that were woken but have not run yet still use the object. */
int pthread_cond_destroy(pthread_cond_t *condition)
{
    pthread_cond_broadcast(condition);
    wait_until_left(&condition->__waiters);
    return 0;
}

struct waiter {
    pthread_cond_t *condition;
    pthread_mutex_t *mutex;
};

static void stop_waiting(void *data)
{
    struct waiter *waiter = data;
    atomic_add(&waiter->condition->__waiters, -1);
    pthread_mutex_lock(waiter->mutex);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline)
{
    atomic_add(&condition->__waiters, 1);
    int sequence = atomic_read(&condition->__sequence);
    int error = pthread_mutex_unlock(mutex);
    if (error) {
        atomic_add(&condition->__waiters, -1);
        return error;
    }
    struct waiter waiter = {condition, mutex};
    pthread_cleanup_push(stop_waiting, &waiter);
    do
        error = __futex_wait(&condition->__sequence, sequence, deadline, condition->__clock, true);
    while (error == EINTR);
    pthread_cleanup_pop(true);
    return error;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return pthread_cond_timedwait(condition, mutex, NULL);
}

static int wake(pthread_cond_t *condition, int count)
{
    if (atomic_read(&condition->__waiters)) {
        atomic_add(&condition->__sequence, 1);
        __futex_wake(&condition->__sequence, count);
    }
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition)
{
    return wake(condition, 1);
}

int pthread_cond_broadcast(pthread_cond_t *condition)
{
    return wake(condition, EVERY_WAITER);
}

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes, unsigned count)
{
    *barrier = (pthread_barrier_t){.__needed = count};
    return barrier->__needed > 0 ? 0 : EINVAL;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier)
{
    wait_until_left(&barrier->__leaving);
    return 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    __acquire(&barrier->__lock);
    int round = barrier->__round;
    bool is_last = ++barrier->__arrived == barrier->__needed;
    if (is_last) {
        barrier->__arrived = 0;
        atomic_add(&barrier->__leaving, barrier->__needed);
        atomic_add(&barrier->__round, 1);
    }
    __release(&barrier->__lock);
    if (is_last)
        __futex_wake(&barrier->__round, EVERY_WAITER);
    while (atomic_read(&barrier->__round) == round)
        __futex_wait(&barrier->__round, round, NULL, 0, false);
    atomic_add(&barrier->__leaving, -1);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

enum { NOT_RUN = PTHREAD_ONCE_INIT, RUNNING, DONE };

static void announce(int *once, int state)
{
    __atomic_store_n(once, state, __ATOMIC_SEQ_CST);
    if (__threaded)
        __futex_wake(once, EVERY_WAITER);
}

static void abandon(void *once)
{
    announce(once, NOT_RUN);
}

int pthread_once(pthread_once_t *once, void (*function)(void))
{
    while (atomic_read(once) != DONE) {
        if (compare_and_swap(once, NOT_RUN, RUNNING)) {
            pthread_cleanup_push(abandon, once);
            function();
            pthread_cleanup_pop(false);
            announce(once, DONE);
        } else {
            __futex_wait(once, RUNNING, NULL, 0, false);
        }
    }
    return 0;
}
