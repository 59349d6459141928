/* The programs here print what each call gives. Their .out files hold what Linux itself gives. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SHOW(call) show(#call, (long)(call))

static inline void show(const char *text, long result)
{
    if (result == -1)
        printf("%s: %s\n", text, strerror(errno));
    else
        printf("%s = %ld\n", text, result);
    fflush(stdout);
}

static inline int status_of(pid_t child)
{
    int status;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) - 100 : WEXITSTATUS(status);
}

/* Gives the exit status of a child that evaluates the expression, or -100 - N if signal N kills it. */
#define IN_CHILD(expression) ({ pid_t child_ = fork(); if (!child_) _exit(expression); status_of(child_); })
