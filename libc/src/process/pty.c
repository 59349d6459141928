/* BSD's way to a pseudo-terminal. */
#include "internal/libc.h"
#include <fcntl.h>
#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int openpty(int *master, int *slave, char *name, const struct termios *modes, const struct winsize *size)
{
    char path[32];
    *master = posix_openpt(O_RDWR | O_NOCTTY);
    if (*master < 0)
        return -1;
    if (unlockpt(*master) < 0 || ptsname_r(*master, path, sizeof path) != 0 ||
        (*slave = open(path, O_RDWR | O_NOCTTY)) < 0) {
        close(*master);
        return -1;
    }
    if (name)
        strcpy(name, path);
    if (modes)
        tcsetattr(*slave, TCSAFLUSH, modes);
    if (size)
        ioctl(*slave, TIOCSWINSZ, size);
    return 0;
}

static void adopt_terminal(int terminal)
{
    if (setsid() < 0 || ioctl(terminal, TIOCSCTTY, 0) < 0)
        _exit(1);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(terminal, fd);
    if (terminal > STDERR_FILENO)
        close(terminal);
}

int forkpty(int *master, char *name, const struct termios *modes, const struct winsize *size)
{
    int slave;
    if (openpty(master, &slave, name, modes, size) < 0)
        return -1;
    pid_t child = fork();
    if (child <= 0)
        close(*master);
    if (child == 0)
        adopt_terminal(slave);
    else
        close(slave);
    return child;
}
