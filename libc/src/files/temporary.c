#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { ATTEMPTS = 1000, PLACEHOLDER = 6 };

static void fill_randomly(char *letters)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    unsigned long bits;
    if (sys(SYS_getrandom, &bits, sizeof bits, 0) != sizeof bits) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        bits = (now.tv_nsec ^ (unsigned long)getpid() << 30) * 0x9e3779b97f4a7c15;
    }
    for (int i = 0; i < PLACEHOLDER; i++, bits /= sizeof alphabet - 1)
        letters[i] = alphabet[bits % (sizeof alphabet - 1)];
}

/* Replaces the XXXXXX before the suffix with random letters until `claim` finds that name free. */
static int claim_name(char *template, int suffix_length, long (*claim)(const char *, int), int flags)
{
    long start = (long)strlen(template) - suffix_length - PLACEHOLDER;
    if (suffix_length < 0 || start < 0 || memcmp(template + start, "XXXXXX", PLACEHOLDER) != 0)
        return __fail(EINVAL);
    long answer = -EEXIST;
    for (int attempt = 0; attempt < ATTEMPTS && answer == -EEXIST; attempt++) {
        fill_randomly(template + start);
        answer = claim(template, flags);
    }
    return __syscall_result(answer);
}

static long create_file(const char *path, int flags)
{
    return sys(SYS_openat, AT_FDCWD, path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
}

static long create_folder(const char *path, int flags)
{
    return sys(SYS_mkdir, path, 0700);
}

static long check_absent(const char *path, int flags)
{
    struct stat status;
    long answer = sys(SYS_lstat, path, &status);
    return answer == -ENOENT ? 0 : answer == 0 ? -EEXIST : answer;
}

int mkostemps(char *template, int suffix_length, int flags)
{
    return claim_name(template, suffix_length, create_file, flags);
}

int mkstemps(char *template, int suffix_length)
{
    return mkostemps(template, suffix_length, 0);
}

int mkostemp(char *template, int flags)
{
    return mkostemps(template, 0, flags);
}

int mkstemp(char *template)
{
    return mkostemps(template, 0, 0);
}

char *mkdtemp(char *template)
{
    return claim_name(template, 0, create_folder, 0) < 0 ? NULL : template;
}

char *mktemp(char *template)
{
    if (claim_name(template, 0, check_absent, 0) < 0)
        *template = 0;
    return template;
}

char *tmpnam(char *name)
{
    static char own[L_tmpnam];
    name = strcpy(name ? name : own, P_tmpdir "/fileXXXXXX");
    return *mktemp(name) ? name : NULL;
}

char *tempnam(const char *folder, const char *prefix)
{
    const char *chosen = getenv("TMPDIR");
    if (!chosen || access(chosen, W_OK) != 0)
        chosen = folder && access(folder, W_OK) == 0 ? folder : P_tmpdir;
    char *name = malloc(strlen(chosen) + sizeof "/fileXXXXXX" + 1);
    if (!name)
        return NULL;
    strcpy(stpcpy(name, chosen), "/");
    strcat(strncat(name, prefix && *prefix ? prefix : "file", 5), "XXXXXX");
    if (*mktemp(name))
        return name;
    free(name);
    return NULL;
}

/* The current folder is the second choice, as a confined program may have no other. */
FILE *tmpfile(void)
{
    char in_tmp[] = P_tmpdir "/tmpfXXXXXX", here[] = ".tmpfXXXXXX", *name = in_tmp;
    int fd = mkstemp(name);
    if (fd < 0 && (fd = mkstemp(name = here)) < 0)
        return NULL;
    unlink(name);
    FILE *stream = fdopen(fd, "w+");
    if (!stream)
        close(fd);
    return stream;
}

ALIAS(mkstemp, mkstemp64);
ALIAS(mkostemp, mkostemp64);
ALIAS(mkstemps, mkstemps64);
ALIAS(tmpfile, tmpfile64);
