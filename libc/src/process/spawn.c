/* posix_spawn forks, and the child reports a failure to start through a pipe that a successful exec closes. */
#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct __spawn_action {
    enum { OPEN, CLOSE, DUPLICATE } kind;
    int fd, source, flags;
    mode_t mode;
    char *path;
};

static int add_action(posix_spawn_file_actions_t *list, struct __spawn_action action)
{
    if (action.fd < 0 || action.source < 0)
        return EBADF;
    struct __spawn_action *actions = realloc(list->__actions, (list->__count + 1) * sizeof action);
    if (!actions)
        return ENOMEM;
    list->__actions = actions;
    if (action.path && !(action.path = strdup(action.path)))
        return ENOMEM;
    actions[list->__count++] = action;
    return 0;
}

int posix_spawn_file_actions_init(posix_spawn_file_actions_t *list)
{
    *list = (posix_spawn_file_actions_t){0};
    return 0;
}

int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *list)
{
    for (long i = 0; i < list->__count; i++)
        free(list->__actions[i].path);
    free(list->__actions);
    return 0;
}

int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t *list, int fd, const char *path, int flags, mode_t mode)
{
    return add_action(list, (struct __spawn_action){OPEN, fd, .flags = flags, .mode = mode, .path = (char *)path});
}

int posix_spawn_file_actions_addclose(posix_spawn_file_actions_t *list, int fd)
{
    return add_action(list, (struct __spawn_action){CLOSE, fd});
}

int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *list, int source, int fd)
{
    return add_action(list, (struct __spawn_action){DUPLICATE, fd, source});
}

int posix_spawnattr_init(posix_spawnattr_t *attributes)
{
    *attributes = (posix_spawnattr_t){0};
    return 0;
}

int posix_spawnattr_destroy(posix_spawnattr_t *attributes)
{
    return 0;
}

#define DEFINE_ATTRIBUTE(name, field, type, given_type, given_value) \
    int posix_spawnattr_get##name(const posix_spawnattr_t *attributes, type *value) \
    { \
        *value = attributes->field; \
        return 0; \
    } \
    int posix_spawnattr_set##name(posix_spawnattr_t *attributes, given_type value) \
    { \
        attributes->field = given_value; \
        return 0; \
    }

DEFINE_ATTRIBUTE(flags, __flags, short, short, value)
DEFINE_ATTRIBUTE(pgroup, __group, pid_t, pid_t, value)
DEFINE_ATTRIBUTE(sigdefault, __defaults, sigset_t, const sigset_t *, *value)
DEFINE_ATTRIBUTE(sigmask, __mask, sigset_t, const sigset_t *, *value)

static bool apply_attributes(const posix_spawnattr_t *attributes)
{
    int flags = attributes->__flags;
    for (int number = 1; flags & POSIX_SPAWN_SETSIGDEF && number < NSIG; number++)
        if (sigismember(&attributes->__defaults, number))
            signal(number, SIG_DFL);
    if (flags & POSIX_SPAWN_SETSIGMASK)
        sigprocmask(SIG_SETMASK, &attributes->__mask, NULL);
    if (flags & POSIX_SPAWN_SETSID && setsid() < 0)
        return false;
    if (flags & POSIX_SPAWN_SETPGROUP && setpgid(0, attributes->__group) < 0)
        return false;
    return !(flags & POSIX_SPAWN_RESETIDS) || (setegid(getgid()) == 0 && seteuid(getuid()) == 0);
}

static bool apply_action(const struct __spawn_action *action)
{
    if (action->kind == CLOSE) {
        close(action->fd);
        return true;
    }
    int source = action->kind == OPEN ? open(action->path, action->flags, action->mode) : action->source;
    if (source == action->fd)
        return action->kind == OPEN || fcntl(source, F_SETFD, 0) == 0;
    return source >= 0 && dup2(source, action->fd) >= 0 && (action->kind != OPEN || close(source) == 0);
}

static bool apply_actions(const posix_spawn_file_actions_t *list, int *report)
{
    for (long i = 0; i < list->__count; i++) {
        if (list->__actions[i].fd == *report)
            *report = fcntl(*report, F_DUPFD_CLOEXEC, *report);
        if (!apply_action(&list->__actions[i]))
            return false;
    }
    return true;
}

static int spawn(int (*run)(const char *, char *const[], char *const[]), pid_t *result, const char *path,
                 const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes, char *const argv[],
                 char *const environment[])
{
    int report[2], error = 0;
    if (pipe2(report, O_CLOEXEC) < 0)
        return errno;
    long child = sys(SYS_fork);
    if (child == 0) {
        __threaded = false;
        close(report[0]);
        if ((!attributes || apply_attributes(attributes)) && (!actions || apply_actions(actions, &report[1])))
            run(path, argv, environment);
        write(report[1], &errno, sizeof errno);
        _exit(127);
    }
    close(report[1]);
    while (sys(SYS_read, report[0], &error, sizeof error) == -EINTR)
        continue;
    close(report[0]);
    if (error)
        waitpid(child, NULL, 0);
    else if (child > 0 && result)
        *result = child;
    return child < 0 ? -child : error;
}

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const argv[], char *const environment[])
{
    return spawn(execve, child, path, actions, attributes, argv, environment);
}

int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const argv[], char *const environment[])
{
    return spawn(execvpe, child, name, actions, attributes, argv, environment);
}
