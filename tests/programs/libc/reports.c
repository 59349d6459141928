// status: 134
/* The functions that report on standard error, here joined to standard output. */
#define _GNU_SOURCE
#include <assert.h>
#include <err.h>
#include <errno.h>
#include <error.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    dup2(STDOUT_FILENO, STDERR_FILENO);
    program_invocation_name = program_invocation_short_name = "tool";
    errno = EACCES;
    perror("open");
    errno = EACCES;
    warn("file %d", 1);
    warnx("plain");
    error(0, ENOENT, "missing %s", "x");
    error_at_line(0, 0, "input", 3, "bad");
    psignal(SIGINT, "child");
    char *argv[] = {"tool", "-x", "--f", "--other", "-a", NULL};
    struct option options[] = {{"fast", 0, NULL, 1}, {"full", 0, NULL, 2}, {NULL}};
    while (getopt_long(5, argv, "a:", options, NULL) != -1)
        continue;
    __assert_fail("1 > 2", "file.c", 120, "main");
}
