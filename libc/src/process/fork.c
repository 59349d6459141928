#include "thread/thread.h"
#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Present once the program uses threads, whose locks must not be copied while they are held. */
pid_t __fork_with_threads(void) __attribute__((weak));

struct fork_handlers {
    void (*prepare)(void), (*parent)(void), (*child)(void);
    struct fork_handlers *earlier;
};

static struct fork_handlers *latest;

int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    struct fork_handlers *handlers = malloc(sizeof *handlers);
    if (!handlers)
        return ENOMEM;
    static int handlers_lock;
    lock(&handlers_lock);
    *handlers = (struct fork_handlers){prepare, parent, child, latest};
    latest = handlers;
    unlock(&handlers_lock);
    return 0;
}

ALIAS(pthread_atfork, __register_atfork);

static long fork_alone(void)
{
    long answer = sys(SYS_fork);
    if (answer == 0)
        this_thread()->id = 0; /* it is looked up again when needed */
    return answer;
}

/* The handlers nest: the latest prepares first and cleans up last. */
static long fork_within(struct fork_handlers *handlers)
{
    if (!handlers)
        return __threaded ? __fork_with_threads() : fork_alone();
    if (handlers->prepare)
        handlers->prepare();
    long answer = fork_within(handlers->earlier);
    void (*clean_up)(void) = answer == 0 ? handlers->child : handlers->parent;
    if (clean_up)
        clean_up();
    return answer;
}

pid_t fork(void)
{
    return __syscall_result(fork_within(latest));
}

int daemon(int keeps_folder, int keeps_streams)
{
    pid_t child = fork();
    if (child > 0)
        _exit(0);
    if (child < 0 || setsid() < 0 || (!keeps_folder && chdir("/") < 0))
        return -1;
    if (keeps_streams)
        return 0;
    int nowhere = open(_PATH_DEVNULL, O_RDWR);
    if (nowhere < 0)
        return -1;
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        dup2(nowhere, fd);
    return nowhere > STDERR_FILENO ? close(nowhere) : 0;
}
