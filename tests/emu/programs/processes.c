#include "show.h"
#include <poll.h>
#include <sys/select.h>
#include <sys/socket.h>

static long drain(int fd)
{
    static char buffer[5000];
    long total = 0;
    for (long got; (got = read(fd, buffer, sizeof buffer)) > 0;)
        total += got;
    return total;
}

static void pipes(void)
{
    static char large[300000];
    int ends[2];
    pipe(ends);
    struct pollfd watched = {ends[0], POLLIN};
    SHOW(poll(&watched, 1, 5));
    pid_t writer = fork();
    if (!writer)
        _exit(write(ends[1], large, sizeof large) == sizeof large);
    close(ends[1]);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(ends[0], &readable);
    SHOW(select(ends[0] + 1, &readable, NULL, NULL, NULL));
    SHOW(drain(ends[0]));
    SHOW(status_of(writer));
    SHOW(poll(&watched, 1, -1) && watched.revents & POLLHUP);
    pipe2(ends, O_NONBLOCK);
    SHOW(read(ends[0], large, 1));
    SHOW(lseek(ends[0], 0, SEEK_SET));
    close(ends[0]);
    SHOW(IN_CHILD(write(ends[1], "x", 1)));

    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (!(writer = fork()))
        _exit(send(ends[1], large, sizeof large, 0) == sizeof large);
    SHOW(recv(ends[0], large, sizeof large, MSG_WAITALL));
    SHOW(status_of(writer));

    mkfifo("fifo", 0600);
    if (!(writer = fork()))
        _exit(write(open("fifo", O_WRONLY), "abc", 3));
    SHOW(drain(open("fifo", O_RDONLY)));
    SHOW(status_of(writer));
}

static void pseudo_terminal(void)
{
    char line[16];
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    SHOW(grantpt(master) + unlockpt(master));
    int other_end = open(ptsname(master), O_RDWR | O_NOCTTY);
    SHOW(isatty(other_end));
    SHOW(write(master, "ab\177c\n", 5));
    SHOW(read(other_end, line, sizeof line) + line[1]);
}

static void jobs(void)
{
    int status;
    pid_t job = fork();
    if (!job)
        for (;;)
            continue;
    SHOW(setpgid(job, job));
    SHOW(waitpid(job, &status, WNOHANG));
    usleep(1000);
    SHOW(kill(-job, SIGSTOP));
    SHOW(waitpid(-job, &status, WUNTRACED) == job && WIFSTOPPED(status) ? WSTOPSIG(status) : 0);
    SHOW(kill(job, SIGCONT));
    SHOW(waitpid(job, &status, WCONTINUED) == job && WIFCONTINUED(status));
    SHOW(kill(job, SIGTERM));
    SHOW(status_of(job));
    SHOW(wait(NULL));
    SHOW(kill(job, 0));
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        printf("%s %s %d %d\n", argv[1], getenv("KEY"), fcntl(20, F_GETFD), fcntl(21, F_GETFD));
        return 9;
    }
    pid_t parent = getpid();
    SHOW(IN_CHILD(getppid() == parent));
    dup2(1, 20);
    dup3(1, 21, O_CLOEXEC);
    SHOW(IN_CHILD(execve("/proc/self/exe", (char *[]){"again", "word", NULL}, (char *[]){"KEY=value", NULL})));
    SHOW(execl("missing", "missing", NULL));
    close(open("empty", O_CREAT | O_WRONLY, 0700));
    SHOW(execl("empty", "empty", NULL));

    static volatile int borrowed;
    pid_t child = vfork();
    if (!child) {
        borrowed = 1;
        _exit(2);
    }
    SHOW(borrowed);
    SHOW(status_of(child));
    pipes();
    pseudo_terminal();
    jobs();
}
