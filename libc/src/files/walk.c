/* ftw and nftw. A folder is read whole before it is entered, so one descriptor is enough at any depth. */
#include "internal/libc.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct walk {
    int (*visit)(const char *, const struct stat *, int, struct FTW *);
    bool is_ftw;
    int flags;
    int start_folder; /* what the path is relative to */
    dev_t device;
    char path[PATH_MAX];
};

struct ancestor {
    const struct ancestor *parent;
    const struct stat *status;
};

static int report(struct walk *walk, const struct stat *status, int kind, struct FTW place)
{
    if (walk->flags & FTW_CHDIR) {
        char first = walk->path[place.base];
        walk->path[place.base] = 0;
        bool moved = fchdir(walk->start_folder) == 0 && (!place.base || chdir(walk->path) == 0);
        walk->path[place.base] = first;
        if (!moved)
            return -1;
    }
    return walk->visit(walk->path, status, walk->is_ftw && kind == FTW_SLN ? FTW_NS : kind, &place);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int walk_from(struct walk *walk, const struct ancestor *parent, struct FTW place);

static int walk_folder(struct walk *walk, const struct ancestor *folder, struct FTW place)
{
    struct dirent **entries;
    if (walk->flags & FTW_CHDIR && fchdir(walk->start_folder) < 0)
        return -1;
    int count = scandir(walk->path, &entries, is_child, NULL);
    if (count < 0)
        return errno == EACCES ? report(walk, folder->status, FTW_DNR, place) : -1;
    int result = walk->flags & FTW_DEPTH ? 0 : report(walk, folder->status, FTW_D, place);
    size_t length = strlen(walk->path), base = length + (walk->path[length - 1] != '/');
    for (int i = 0; i < count; i++) {
        if (result == 0 && base + strlen(entries[i]->d_name) >= PATH_MAX)
            result = __fail(ENAMETOOLONG);
        if (result == 0) {
            walk->path[base - 1] = '/';
            strcpy(walk->path + base, entries[i]->d_name);
            result = walk_from(walk, folder, (struct FTW){base, place.level + 1});
        }
        free(entries[i]);
    }
    free(entries);
    walk->path[length] = 0;
    return result == 0 && walk->flags & FTW_DEPTH ? report(walk, folder->status, FTW_DP, place) : result;
}

static int walk_from(struct walk *walk, const struct ancestor *parent, struct FTW place)
{
    struct stat status;
    if (fstatat(walk->start_folder, walk->path, &status, walk->flags & FTW_PHYS ? AT_SYMLINK_NOFOLLOW : 0) < 0) {
        if (fstatat(walk->start_folder, walk->path, &status, AT_SYMLINK_NOFOLLOW) == 0)
            return report(walk, &status, FTW_SLN, place);
        return parent && (errno == EACCES || errno == ENOENT) ? report(walk, &status, FTW_NS, place) : -1;
    }
    if (!parent)
        walk->device = status.st_dev;
    if (walk->flags & FTW_MOUNT && status.st_dev != walk->device)
        return 0;
    if (!S_ISDIR(status.st_mode))
        return report(walk, &status, S_ISLNK(status.st_mode) ? FTW_SL : FTW_F, place);
    for (const struct ancestor *above = parent; above; above = above->parent)
        if (above->status->st_dev == status.st_dev && above->status->st_ino == status.st_ino)
            return 0;
    return walk_folder(walk, &(struct ancestor){parent, &status}, place);
}

static int start(struct walk *walk, const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    if (length >= PATH_MAX)
        return __fail(ENAMETOOLONG);
    memcpy(walk->path, path, length);
    char *slash = memrchr(path, '/', length);
    bool moves = walk->flags & FTW_CHDIR;
    if ((walk->start_folder = moves ? open(".", O_RDONLY | O_CLOEXEC) : AT_FDCWD) == -1)
        return -1;
    int result = walk_from(walk, NULL, (struct FTW){slash ? slash + 1 - path : 0, 0});
    if (moves) {
        fchdir(walk->start_folder);
        close(walk->start_folder);
    }
    return result;
}

int nftw(const char *path, int (*visit)(const char *, const struct stat *, int, struct FTW *), int limit, int flags)
{
    return start(&(struct walk){visit, .flags = flags}, path);
}

/* The visitor is passed a fourth argument, which it never looks at. */
int ftw(const char *path, int (*visit)(const char *, const struct stat *, int), int limit)
{
    return start(&(struct walk){(void *)visit, .is_ftw = true}, path);
}

ALIAS(nftw, nftw64);
ALIAS(ftw, ftw64);
