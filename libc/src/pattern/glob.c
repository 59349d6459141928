/* Finding the paths that match a shell pattern, one component at a time. */
#include "internal/libc.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct search {
    glob_t *results;
    int flags;
    int (*on_error)(const char *, int);
    char path[PATH_MAX + 1];
};

static int add_result(glob_t *results, const char *path)
{
    size_t used = results->gl_offs + results->gl_pathc;
    char **paths = realloc(results->gl_pathv, (used + 2) * sizeof *paths);
    if (!paths)
        return GLOB_NOSPACE;
    results->gl_pathv = paths;
    paths[used + 1] = NULL;
    paths[used] = strdup(path);
    results->gl_pathc += paths[used] != NULL;
    return paths[used] ? 0 : GLOB_NOSPACE;
}

static int add_if_present(struct search *search, size_t length)
{
    struct stat status;
    bool is_folder = stat(search->path, &status) == 0 && S_ISDIR(status.st_mode);
    if (!is_folder && ((search->flags & GLOB_ONLYDIR) || lstat(search->path, &status) != 0))
        return 0;
    if (is_folder && (search->flags & GLOB_MARK) && search->path[length - 1] != '/')
        strcpy(search->path + length, "/");
    return add_result(search->results, search->path);
}

static bool is_escape(const struct search *search, const char *pattern)
{
    return pattern[0] == '\\' && pattern[1] && !(search->flags & GLOB_NOESCAPE);
}

static int walk(struct search *search, size_t length, char *pattern);

/* Tries each entry of the folder in the path against the pattern's first component. */
static int walk_folder(struct search *search, size_t length, char *pattern)
{
    const char *name = length ? search->path : ".";
    DIR *folder = opendir(name);
    if (!folder) {
        bool is_error = errno != ENOTDIR && errno != ENOENT;
        bool stops = is_error && ((search->on_error && search->on_error(name, errno)) || (search->flags & GLOB_ERR));
        return stops ? GLOB_ABORTED : 0;
    }
    char *rest = pattern + strcspn(pattern, "/");
    char separator = *rest;
    int flags = (search->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0)
              | ((search->flags & GLOB_PERIOD) && !separator ? 0 : FNM_PERIOD);
    int error = 0;
    for (struct dirent *entry; !error && (entry = readdir(folder));) {
        *rest = 0;
        bool matches = fnmatch(pattern, entry->d_name, flags) == 0;
        *rest = separator;
        if (!matches || length + strlen(entry->d_name) >= PATH_MAX)
            continue;
        char *end = stpcpy(search->path + length, entry->d_name);
        bool needs_no_look = !separator && !(search->flags & (GLOB_MARK | GLOB_ONLYDIR));
        error = needs_no_look ? add_result(search->results, search->path) : walk(search, end - search->path, rest);
    }
    closedir(folder);
    return error;
}

/* The path has `length` bytes so far. Copies the pattern's plain components to it, and lists the folder at a wild
 * one. */
static int walk(struct search *search, size_t length, char *pattern)
{
    size_t folder_length = length;
    for (char *next = pattern; *next; next++) {
        if (strchr("*?[", *next)) {
            search->path[folder_length] = 0;
            return walk_folder(search, folder_length, pattern);
        }
        if (length + 1 >= PATH_MAX)
            return 0;
        next += is_escape(search, next);
        search->path[length++] = *next;
        if (*next == '/') {
            folder_length = length;
            pattern = next + 1;
        }
    }
    search->path[length] = 0;
    return add_if_present(search, length);
}

/* The home folder that ~ or ~user names, or NULL. */
static const char *home_folder(const char *pattern, size_t length)
{
    if (length == 1 && getenv("HOME"))
        return getenv("HOME");
    char user[256] = {0};
    memcpy(user, pattern + 1, smaller(length - 1, sizeof user - 1));
    struct passwd *entry = length == 1 ? getpwuid(getuid()) : getpwnam(user);
    return entry ? entry->pw_dir : NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int search_sorted(struct search *search, char *pattern)
{
    glob_t *results = search->results;
    size_t before = results->gl_pathc, length = 0;
    bool has_tilde = (search->flags & GLOB_TILDE) && *pattern == '~';
    const char *home = has_tilde ? home_folder(pattern, strcspn(pattern, "/")) : NULL;
    if (home && strlen(home) < PATH_MAX) {
        length = stpcpy(search->path, home) - search->path;
        pattern += strcspn(pattern, "/");
    }
    int error = walk(search, length, pattern);
    if (!(search->flags & GLOB_NOSORT))
        qsort(results->gl_pathv + results->gl_offs + before, results->gl_pathc - before, sizeof(char *), compare_paths);
    return error;
}

/* The first of the wanted characters that is not escaped or inside further braces, or NULL. */
static const char *find_outside_braces(const struct search *search, const char *text, const char *wanted)
{
    for (int depth = 0; *text; text++) {
        if (depth == 0 && strchr(wanted, *text))
            return text;
        depth += (*text == '{') - (*text == '}' && depth > 0);
        text += is_escape(search, text);
    }
    return NULL;
}

/* Searches for each choice of the first {a,b} in turn. */
static int expand_braces(struct search *search, const char *pattern)
{
    char *copy = strdup(pattern);
    if (!copy)
        return GLOB_NOSPACE;
    const char *open = search->flags & GLOB_BRACE ? find_outside_braces(search, pattern, "{") : NULL;
    const char *close = open ? find_outside_braces(search, open + 1, "}") : NULL;
    int error = close ? 0 : search_sorted(search, copy);
    for (const char *mark = open; close && mark != close && !error;) {
        const char *choice = mark + 1;
        mark = find_outside_braces(search, choice, ",}");
        strcpy(mempcpy(copy + (open - pattern), choice, mark - choice), close + 1);
        error = expand_braces(search, copy);
    }
    free(copy);
    return error;
}

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *results)
{
    if (!(flags & GLOB_APPEND)) {
        results->gl_offs = flags & GLOB_DOOFFS ? results->gl_offs : 0;
        results->gl_pathc = 0;
        results->gl_pathv = flags & GLOB_DOOFFS ? calloc(results->gl_offs + 1, sizeof(char *)) : NULL;
        if ((flags & GLOB_DOOFFS) && !results->gl_pathv)
            return GLOB_NOSPACE;
    }
    results->gl_flags = flags;
    struct search search = {results, flags, on_error};
    size_t before = results->gl_pathc;
    int error = expand_braces(&search, pattern);
    if (error || results->gl_pathc > before)
        return error;
    bool stands_for_itself = (flags & GLOB_NOCHECK) || ((flags & GLOB_NOMAGIC) && !strpbrk(pattern, "*?["));
    return stands_for_itself ? add_result(results, pattern) : GLOB_NOMATCH;
}

void globfree(glob_t *results)
{
    for (size_t i = 0; i < results->gl_pathc; i++)
        free(results->gl_pathv[results->gl_offs + i]);
    free(results->gl_pathv);
    results->gl_pathv = NULL;
    results->gl_pathc = 0;
}

ALIAS(glob, glob64);
ALIAS(globfree, globfree64);
