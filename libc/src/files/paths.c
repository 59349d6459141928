#include "internal/syscall.h"
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static void *no_path(int error)
{
    errno = error;
    return NULL;
}

char *getcwd(char *buffer, size_t size)
{
    char path[PATH_MAX];
    if (buffer)
        return !size ? no_path(EINVAL) : sys_or_fail(SYS_getcwd, buffer, size) < 0 ? NULL : buffer;
    if (!getcwd(path, size ? smaller(size, sizeof path) : sizeof path))
        return NULL;
    buffer = malloc(size ? size : strlen(path) + 1);
    return buffer ? strcpy(buffer, path) : NULL;
}

char *get_current_dir_name(void)
{
    return getcwd(NULL, 0);
}

/* Moves one name at a time from `rest` to `done`. A name that is a link is replaced, in `rest`, by its target. */
char *realpath(const char *path, char *result)
{
    char done[PATH_MAX] = "", pending[PATH_MAX], target[PATH_MAX];
    if (!path || !*path || strlen(path) >= PATH_MAX)
        return no_path(!path ? EINVAL : !*path ? ENOENT : ENAMETOOLONG);
    if (*path != '/' && !getcwd(done, sizeof done))
        return NULL;
    size_t length = strcmp(done, "/") == 0 ? 0 : strlen(done);
    char *rest = strcpy(pending + sizeof pending - strlen(path) - 1, path);
    for (int links = 0; *(rest += strspn(rest, "/"));) {
        const char *name = rest;
        size_t name_length = strcspn(rest, "/");
        rest += name_length;
        if (name_length <= 2 && strncmp(name, "..", name_length) == 0) {
            if (name_length == 2 && length)
                length = (char *)memrchr(done, '/', length) - done;
            continue;
        }
        if (length + name_length + 2 >= sizeof done)
            return no_path(ENAMETOOLONG);
        done[length] = '/';
        char *end = mempcpy(done + length + 1, name, name_length);
        *end = 0;
        long size = sys(SYS_readlink, done, target, sizeof target);
        if (size == -EINVAL) {
            length = end - done;
            strcpy(end, "/");
            if (*rest && access(done, F_OK) < 0) /* more follows, so this must be a folder */
                return NULL;
        } else if (size < 0 || ++links > MOST_LINKS || size > rest - pending) {
            return no_path(size < 0 ? -size : links > MOST_LINKS ? ELOOP : ENAMETOOLONG);
        } else {
            rest = memcpy(rest - size, target, size);
            length = *rest == '/' ? 0 : length;
        }
    }
    strcpy(done + length, length ? "" : "/");
    return result ? strcpy(result, done) : strdup(done);
}

char *canonicalize_file_name(const char *path)
{
    return realpath(path, NULL);
}

static size_t without_trailing_slashes(const char *path, size_t length)
{
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length;
}

char *__xpg_basename(char *path)
{
    if (!path || !*path)
        return ".";
    size_t length = without_trailing_slashes(path, strlen(path));
    if (path[length])
        path[length] = 0;
    char *slash = memrchr(path, '/', length - 1);
    return slash ? slash + 1 : path;
}

char *dirname(char *path)
{
    char *slash = path ? memrchr(path, '/', without_trailing_slashes(path, strlen(path))) : NULL;
    if (!slash)
        return ".";
    size_t length = without_trailing_slashes(path, slash + 1 - path);
    if (path[length])
        path[length] = 0;
    return path;
}
