#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void report(pid_t child)
{
    int status;
    waitpid(child, &status, 0);
    if (WIFEXITED(status))
        printf("status %d\n", WEXITSTATUS(status));
    else
        printf("signal %d\n", WTERMSIG(status));
}

int main(void)
{
    setbuf(stdout, NULL);
    setenv("PATH", "/nowhere:/usr/bin:/bin", 1);
    pid_t child = fork();
    if (child == 0)
        execlp("sh", "sh", "-c", "echo $0; exit 3", "from the shell", NULL);
    report(child);
    if ((child = vfork()) == 0)
        _exit(4);
    report(child);
    if ((child = fork()) == 0)
        raise(SIGTERM);
    report(child);
    printf("system %d\n", WEXITSTATUS(system("exit 5")));

    char line[40];
    FILE *in = popen("echo piped; exit 6", "r"), *out = popen("read line; echo got $line", "w");
    fputs(fgets(line, sizeof line, in), out);
    printf("pclose %d\n", pclose(out));
    printf("pclose %d\n", WEXITSTATUS(pclose(in)));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "output", O_WRONLY | O_CREAT, 0600);
    posix_spawnp(&child, "sh", &actions, NULL, (char *[]){"sh", "-c", "echo spawned", NULL}, environ);
    report(child);
    printf("%s", fgets(line, sizeof line, fopen("output", "r")));
    printf("missing %d\n", posix_spawn(&child, "./none", NULL, NULL, (char *[]){"none", NULL}, environ) == ENOENT);
    printf("%s %d %d\n", getpwuid(0)->pw_name, getgrgid(0)->gr_gid, !getpwnam("no such user"));
}
