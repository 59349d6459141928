#include "internal/syscall.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* struct dirent is the kernel's own record, so entries are handed out straight from the buffer. */
struct __directory {
    int fd;
    size_t next, end;
    off_t position;
    char buffer[16384];
    struct dirent slack; /* a program may copy a whole struct dirent from the last, shorter record */
};

DIR *fdopendir(int fd)
{
    struct stat status;
    if (fstat(fd, &status) < 0 || (!S_ISDIR(status.st_mode) && __fail(ENOTDIR)))
        return NULL;
    DIR *directory = malloc(sizeof *directory);
    if (directory) {
        directory->fd = fd;
        directory->next = directory->end = directory->position = 0;
    }
    return directory;
}

DIR *opendir(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (fd >= 0 && !directory)
        close(fd);
    return directory;
}

int closedir(DIR *directory)
{
    if (!directory)
        return __fail(EINVAL);
    int result = close(directory->fd);
    free(directory);
    return result;
}

struct dirent *readdir(DIR *directory)
{
    if (directory->next == directory->end) {
        long size = sys(SYS_getdents64, directory->fd, directory->buffer, sizeof directory->buffer);
        if (size == -ENOENT || __syscall_result(size) <= 0) /* a removed folder is just empty */
            return NULL;
        directory->next = 0;
        directory->end = size;
    }
    struct dirent *entry = (struct dirent *)(directory->buffer + directory->next);
    directory->next += entry->d_reclen;
    directory->position = entry->d_off;
    return entry;
}

int readdir_r(DIR *directory, struct dirent *space, struct dirent **result)
{
    errno = 0;
    struct dirent *entry = readdir(directory);
    *result = entry ? memcpy(space, entry, offsetof(struct dirent, d_name) + strlen(entry->d_name) + 1) : NULL;
    return errno;
}

void seekdir(DIR *directory, long position)
{
    lseek(directory->fd, position, SEEK_SET);
    directory->next = directory->end = 0;
    directory->position = position;
}

void rewinddir(DIR *directory)
{
    seekdir(directory, 0);
}

long telldir(DIR *directory)
{
    return directory->position;
}

int dirfd(DIR *directory)
{
    return directory->fd;
}

int alphasort(const struct dirent **a, const struct dirent **b)
{
    return strcoll((*a)->d_name, (*b)->d_name);
}

int versionsort(const struct dirent **a, const struct dirent **b)
{
    return strverscmp((*a)->d_name, (*b)->d_name);
}

int scandir(const char *path, struct dirent ***result, int (*keep)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    DIR *directory = opendir(path);
    if (!directory)
        return -1;
    struct dirent **list = NULL, *entry;
    size_t count = 0;
    int saved_errno = errno;
    while (errno = 0, (entry = readdir(directory))) {
        if (keep && !keep(entry))
            continue;
        bool is_full = (count & (count - 1)) == 0;
        struct dirent **grown = is_full ? realloc(list, (2 * count + 1) * sizeof *list) : list;
        if (!grown || !((list = grown)[count] = malloc(entry->d_reclen)))
            break;
        memcpy(list[count++], entry, entry->d_reclen);
    }
    int error = errno;
    closedir(directory);
    if (error) {
        while (count)
            free(list[--count]);
        free(list);
        return __fail(error);
    }
    if (compare)
        qsort(list, count, sizeof *list, (int (*)(const void *, const void *))compare);
    errno = saved_errno;
    *result = list;
    return count;
}

ALIAS(readdir, readdir64);
ALIAS(scandir, scandir64);
ALIAS(alphasort, alphasort64);
