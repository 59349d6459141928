#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    return (void *)sys_or_fail(SYS_mmap, address, size, protection, flags, fd, offset);
}

ALIAS(mmap, mmap64);

void *mremap(void *address, size_t size, size_t new_size, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    void *destination = flags & MREMAP_FIXED ? va_arg(arguments, void *) : NULL;
    va_end(arguments);
    return (void *)sys_or_fail(SYS_mremap, address, size, new_size, flags, destination);
}

int munmap(void *address, size_t size)
{
    return sys_or_fail(SYS_munmap, address, size);
}

int mprotect(void *address, size_t size, int protection)
{
    return sys_or_fail(SYS_mprotect, address, size, protection);
}

int msync(void *address, size_t size, int flags)
{
    return sys_or_fail(SYS_msync, address, size, flags);
}

int mincore(void *address, size_t size, unsigned char *resident)
{
    return sys_or_fail(SYS_mincore, address, size, resident);
}

int madvise(void *address, size_t size, int advice)
{
    return sys_or_fail(SYS_madvise, address, size, advice);
}

/* Linux's MADV_DONTNEED discards the data, which POSIX's must not. */
int posix_madvise(void *address, size_t size, int advice)
{
    return advice == POSIX_MADV_DONTNEED ? 0 : -sys(SYS_madvise, address, size, advice);
}

int mlock(const void *address, size_t size)
{
    return sys_or_fail(SYS_mlock, address, size);
}

int munlock(const void *address, size_t size)
{
    return sys_or_fail(SYS_munlock, address, size);
}

int mlockall(int flags)
{
    return sys_or_fail(SYS_mlockall, flags);
}

int munlockall(void)
{
    return sys_or_fail(SYS_munlockall);
}

int memfd_create(const char *name, unsigned flags)
{
    return sys_or_fail(SYS_memfd_create, name, flags);
}

#define SHARED_FOLDER "/dev/shm/"

static bool find_shared(char *path, const char *name)
{
    name += strspn(name, "/");
    if (!*name || strchr(name, '/') || strlen(name) > NAME_MAX) {
        errno = EINVAL;
        return false;
    }
    strcpy(stpcpy(path, SHARED_FOLDER), name);
    return true;
}

int shm_open(const char *name, int flags, mode_t mode)
{
    char path[sizeof SHARED_FOLDER + NAME_MAX];
    return find_shared(path, name) ? open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode) : -1;
}

int shm_unlink(const char *name)
{
    char path[sizeof SHARED_FOLDER + NAME_MAX];
    return find_shared(path, name) ? unlink(path) : -1;
}

int brk(void *end)
{
    return sys(SYS_brk, end) == (long)end ? 0 : __fail(ENOMEM);
}

void *sbrk(intptr_t change)
{
    char *end = (char *)sys(SYS_brk, 0);
    return change && brk(end + change) < 0 ? (void *)-1 : end;
}
