/* system and popen. */
#include "stdio/stream.h"
#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int start_shell(pid_t *child, const char *command, posix_spawn_file_actions_t *actions,
                       posix_spawnattr_t *attributes)
{
    char *argv[] = {"sh", "-c", (char *)command, NULL};
    return posix_spawn(child, _PATH_BSHELL, actions, attributes, argv, environ);
}

static int wait_for(pid_t child)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return status;
}

/* While the command runs, the keyboard's signals are for it alone, and no SIGCHLD handler may take its status. */
int system(const char *command)
{
    if (!command)
        return system("exit 0") == 0;
    static const int keyboard[] = {SIGINT, SIGQUIT};
    struct sigaction ignore = {{SIG_IGN}}, before[COUNT_OF(keyboard)];
    posix_spawnattr_t attributes = {POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK};
    for (size_t i = 0; i < COUNT_OF(keyboard); i++) {
        sigaction(keyboard[i], &ignore, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaddset(&attributes.__defaults, keyboard[i]);
    }
    sigset_t blocked = {{0}};
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, &attributes.__mask);
    pid_t child;
    int error = start_shell(&child, command, NULL, &attributes);
    int status = error ? 127 << 8 : wait_for(child);
    for (size_t i = 0; i < COUNT_OF(keyboard); i++)
        sigaction(keyboard[i], &before[i], NULL);
    sigprocmask(SIG_SETMASK, &attributes.__mask, NULL);
    if (error)
        errno = error;
    return status;
}

/* The child gets its end of the pipe, and none of the pipes of earlier calls. */
static int start_piped(FILE *stream, const char *command, int child_end, int child_fd)
{
    posix_spawn_file_actions_t actions = {0};
    int error = 0;
    lock_open_streams();
    for (FILE *other = __open_streams; other && !error; other = other->next)
        if (other->child)
            error = posix_spawn_file_actions_addclose(&actions, other->fd);
    if (!error && !(error = posix_spawn_file_actions_adddup2(&actions, child_end, child_fd)))
        error = start_shell(&stream->child, command, &actions, NULL);
    unlock_open_streams();
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

FILE *popen(const char *command, const char *mode)
{
    int ends[2], reads = *mode == 'r';
    if ((!reads && *mode != 'w') || (mode[1] && strcmp(mode + 1, "e") != 0)) {
        errno = EINVAL;
        return NULL;
    }
    if (pipe2(ends, O_CLOEXEC) < 0)
        return NULL;
    int own_end = ends[!reads], child_end = ends[reads];
    FILE *stream = fdopen(own_end, mode);
    int error = stream ? start_piped(stream, command, child_end, reads ? STDOUT_FILENO : STDIN_FILENO) : errno;
    close(child_end);
    if (error) {
        if (stream)
            fclose(stream);
        else
            close(own_end);
        errno = error;
        return NULL;
    }
    if (!mode[1])
        fcntl(own_end, F_SETFD, 0);
    return stream;
}

int pclose(FILE *stream)
{
    pid_t child = stream->child;
    fclose(stream);
    return child ? wait_for(child) : __fail(ECHILD);
}
