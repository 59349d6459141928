#include "thread/thread.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int sem_init(sem_t *semaphore, int is_shared, unsigned value)
{
    *semaphore = (sem_t){value};
    return value > SEM_VALUE_MAX ? __fail(EINVAL) : 0;
}

int sem_destroy(sem_t *semaphore)
{
    return 0;
}

int sem_getvalue(sem_t *semaphore, int *value)
{
    *value = atomic_read(&semaphore->__value);
    return 0;
}

static bool take(sem_t *semaphore)
{
    for (int value; (value = atomic_read(&semaphore->__value)) > 0;)
        if (compare_and_swap(&semaphore->__value, value, value - 1))
            return true;
    return false;
}

int sem_trywait(sem_t *semaphore)
{
    return take(semaphore) ? 0 : __fail(EAGAIN);
}

/* A waiter that is cancelled stays counted, which costs sem_post a needless system call and nothing more. */
int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    while (!take(semaphore)) {
        atomic_add(&semaphore->__waiters, 1);
        int error = __futex_wait(&semaphore->__value, 0, deadline, CLOCK_REALTIME, true);
        atomic_add(&semaphore->__waiters, -1);
        if (error)
            return __fail(error);
    }
    return 0;
}

int sem_wait(sem_t *semaphore)
{
    return sem_timedwait(semaphore, NULL);
}

/* The value and the count of waiters are read and changed as one, since a waiter may free the semaphore as soon as
 * the value has risen. */
int sem_post(sem_t *semaphore)
{
    if (atomic_read(&semaphore->__value) == SEM_VALUE_MAX)
        return __fail(EOVERFLOW);
    if (__atomic_add_fetch((unsigned long *)semaphore, 1, __ATOMIC_SEQ_CST) >> 32)
        __futex_wake(&semaphore->__value, 1);
    return 0;
}

static char *shared_name(char *shared, const char *name)
{
    snprintf(shared, NAME_MAX + 2, "sem.%s", name + strspn(name, "/"));
    return shared;
}

/* Whoever finds the file empty gives it its first value, under a lock that closing the file releases. */
sem_t *sem_open(const char *name, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    sem_t first, *semaphore = MAP_FAILED;
    int result = sem_init(&first, true, flags & O_CREAT ? va_arg(arguments, unsigned) : 0);
    va_end(arguments);
    char shared[NAME_MAX + 2];
    int fd = result < 0 ? -1 : shm_open(shared_name(shared, name), O_RDWR | (flags & (O_CREAT | O_EXCL)), mode);
    if (fd < 0)
        return SEM_FAILED;
    errno = ENOENT;
    if (lockf(fd, F_LOCK, 0) == 0 &&
        (lseek(fd, 0, SEEK_END) > 0 || (flags & O_CREAT && write(fd, &first, sizeof first) == sizeof first)))
        semaphore = mmap(NULL, sizeof first, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return semaphore == MAP_FAILED ? SEM_FAILED : semaphore;
}

int sem_close(sem_t *semaphore)
{
    return munmap(semaphore, sizeof *semaphore);
}

int sem_unlink(const char *name)
{
    char shared[NAME_MAX + 2];
    return shm_unlink(shared_name(shared, name));
}
