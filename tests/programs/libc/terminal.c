/* On a terminal, output goes out by lines, and a prompt appears before the program waits for its answer. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static void read_until(int fd, char last)
{
    for (char c = 0; c != last && read(fd, &c, 1) == 1;)
        putchar(c);
}

int main(void)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    grantpt(master);
    unlockpt(master);
    int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    struct termios settings;
    tcgetattr(terminal, &settings);
    cfmakeraw(&settings);
    tcsetattr(terminal, TCSANOW, &settings);
    if (fork() == 0) {
        dup2(terminal, STDIN_FILENO);
        dup2(terminal, STDOUT_FILENO);
        int number;
        printf("number?");
        scanf("%d", &number);
        printf(" %d\nnever flushed", number * 2);
        write(STDOUT_FILENO, "$", 1);
        _exit(0);
    }
    read_until(master, '?');
    write(master, "21\n", 3);
    read_until(master, '$');
    wait(NULL);
    printf("\n%d %d\n", isatty(terminal), strcmp(ttyname(terminal), ptsname(master)));
}
