#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <paths.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int execve(const char *path, char *const argv[], char *const environment[])
{
    return sys_or_fail(SYS_execve, path, argv, environment);
}

int fexecve(int fd, char *const argv[], char *const environment[])
{
    return sys_or_fail(SYS_execveat, fd, "", argv, environment, AT_EMPTY_PATH);
}

int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

/* A file that is not a program is taken for a shell script. */
static int run_or_interpret(const char *path, char *const argv[], char *const environment[])
{
    execve(path, argv, environment);
    if (errno != ENOEXEC)
        return -1;
    size_t count = 0;
    while (argv[0] && argv[count + 1])
        count++;
    char *shell_argv[count + 3];
    shell_argv[0] = _PATH_BSHELL;
    shell_argv[1] = (char *)path;
    memcpy(shell_argv + 2, argv + 1, count * sizeof *argv);
    shell_argv[count + 2] = NULL;
    return execve(_PATH_BSHELL, shell_argv, environment);
}

int execvpe(const char *name, char *const argv[], char *const environment[])
{
    if (!*name || strchr(name, '/'))
        return run_or_interpret(name, argv, environment);
    const char *folder = getenv("PATH");
    int error = ENOENT;
    for (folder = folder ? folder : _PATH_DEFPATH;; folder++) {
        char path[PATH_MAX];
        size_t length = strcspn(folder, ":");
        if (length + 1 + strlen(name) < sizeof path) {
            strcpy(stpcpy(mempcpy(path, folder, length), length ? "/" : ""), name);
            run_or_interpret(path, argv, environment);
            if (errno == EACCES)
                error = EACCES;
            else if (errno != ENOENT && errno != ENOTDIR)
                return -1;
        }
        if (!*(folder += length))
            return __fail(error);
    }
}

int execvp(const char *name, char *const argv[])
{
    return execvpe(name, argv, environ);
}

typedef int executor(const char *, char *const[], char *const[]);

static int run_listed(executor *run, const char *path, const char *first, va_list rest, bool has_environment)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = 0;
    for (const char *argument = first; argument; argument = va_arg(counting, char *))
        count++;
    va_end(counting);
    char *argv[count + 1];
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = va_arg(rest, char *);
    return run(path, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_LISTED(name, run, has_environment) \
    int name(const char *path, const char *first, ...) \
    { \
        va_list rest; \
        va_start(rest, first); \
        int result = run_listed(run, path, first, rest, has_environment); \
        va_end(rest); \
        return result; \
    }

DEFINE_LISTED(execl, execve, false)
DEFINE_LISTED(execle, execve, true)
DEFINE_LISTED(execlp, execvpe, false)
