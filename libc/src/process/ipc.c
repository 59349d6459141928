/* System V shared memory and semaphores. */
#include "internal/syscall.h"
#include <stdarg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>

key_t ftok(const char *path, int project)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return -1;
    return (project & 0xffu) << 24 | (status.st_dev & 0xff) << 16 | (status.st_ino & 0xffff);
}

int shmget(key_t key, size_t size, int flags)
{
    return sys_or_fail(SYS_shmget, key, size, flags);
}

void *shmat(int id, const void *address, int flags)
{
    return (void *)sys_or_fail(SYS_shmat, id, address, flags);
}

int shmdt(const void *address)
{
    return sys_or_fail(SYS_shmdt, address);
}

int shmctl(int id, int command, struct shmid_ds *status)
{
    return sys_or_fail(SYS_shmctl, id, command, status);
}

int semget(key_t key, int count, int flags)
{
    return sys_or_fail(SYS_semget, key, count, flags);
}

int semop(int id, struct sembuf *operations, size_t count)
{
    return sys_or_fail(SYS_semop, id, operations, count);
}

int semtimedop(int id, struct sembuf *operations, size_t count, const struct timespec *timeout)
{
    return sys_or_fail(SYS_semtimedop, id, operations, count, timeout);
}

int semctl(int id, int number, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    long argument = va_arg(arguments, long); /* the caller's union semun, if the command takes one */
    va_end(arguments);
    return sys_or_fail(SYS_semctl, id, number, command, argument);
}
