/* Mutexes, and the other locks that one thread holds or several share. */
#include "thread/thread.h"
#include <errno.h>
#include <pthread.h>

/* The kernel's id for this thread, which unlike its address differs between processes. */
static int own_id(void)
{
    struct thread *self = this_thread();
    return self->id ? self->id : (self->id = sys(SYS_gettid));
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes)
{
    *mutex = (pthread_mutex_t){.__type = attributes ? attributes->__type : PTHREAD_MUTEX_DEFAULT};
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex)
{
    return atomic_read(&mutex->__lock) ? EBUSY : 0;
}

static int take(pthread_mutex_t *mutex, bool waits, const struct timespec *deadline)
{
    bool has_owner = mutex->__type != PTHREAD_MUTEX_NORMAL;
    if (has_owner && mutex->__owner == own_id()) {
        if (mutex->__type != PTHREAD_MUTEX_RECURSIVE)
            return waits ? EDEADLK : EBUSY;
        mutex->__depth++;
        return 0;
    }
    int error = compare_and_swap(&mutex->__lock, 0, 1) ? 0 : waits ? __acquire_before(&mutex->__lock, deadline) : EBUSY;
    if (has_owner && !error) {
        mutex->__owner = own_id();
        mutex->__depth = 1;
    }
    return error;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return take(mutex, true, NULL);
}

int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return take(mutex, false, NULL);
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return take(mutex, true, deadline);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    if (mutex->__type != PTHREAD_MUTEX_NORMAL) {
        if (mutex->__owner != own_id())
            return EPERM;
        if (--mutex->__depth)
            return 0;
        mutex->__owner = 0;
    }
    __release(&mutex->__lock);
    return 0;
}

/* A read-write lock counts its readers in __holders, or has WRITER there. Readers never wait for each other. */
enum { WRITER = -1 };

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes)
{
    *lock = (pthread_rwlock_t){0};
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock)
{
    return 0;
}

static int share_or_take(pthread_rwlock_t *lock, bool writes, bool waits, const struct timespec *deadline)
{
    for (;;) {
        int holders = atomic_read(&lock->__holders);
        if (writes ? holders == 0 : holders != WRITER) {
            if (!compare_and_swap(&lock->__holders, holders, writes ? WRITER : holders + 1))
                continue;
            if (writes)
                lock->__writer = own_id();
            return 0;
        }
        if (!waits || lock->__writer == own_id())
            return waits ? EDEADLK : EBUSY;
        atomic_add(&lock->__waiters, 1);
        int error = __futex_wait(&lock->__holders, holders, deadline, CLOCK_REALTIME, false);
        atomic_add(&lock->__waiters, -1);
        if (error && error != EINTR)
            return error;
    }
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
    return share_or_take(lock, false, true, NULL);
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock)
{
    return share_or_take(lock, false, false, NULL);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *deadline)
{
    return share_or_take(lock, false, true, deadline);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
    return share_or_take(lock, true, true, NULL);
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock)
{
    return share_or_take(lock, true, false, NULL);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *deadline)
{
    return share_or_take(lock, true, true, deadline);
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    bool was_writing = atomic_read(&lock->__holders) == WRITER;
    if (was_writing)
        lock->__writer = 0;
    if (atomic_add(&lock->__holders, was_writing ? 1 : -1) == 0 && atomic_read(&lock->__waiters))
        __futex_wake(&lock->__holders, EVERY_WAITER);
    return 0;
}

/* A spin lock sleeps like any other once it has spun for a while: under an emulator, spinning gets nowhere. */
int pthread_spin_init(pthread_spinlock_t *lock, int sharing)
{
    return *lock = 0;
}

int pthread_spin_destroy(pthread_spinlock_t *lock)
{
    return 0;
}

int pthread_spin_lock(pthread_spinlock_t *lock)
{
    return __acquire_before((int *)lock, NULL);
}

int pthread_spin_trylock(pthread_spinlock_t *lock)
{
    return compare_and_swap((int *)lock, 0, 1) ? 0 : EBUSY;
}

int pthread_spin_unlock(pthread_spinlock_t *lock)
{
    __release((int *)lock);
    return 0;
}
