// native-only
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
    int master, status;
    if (forkpty(&master, NULL, NULL, &(struct winsize){.ws_row = 17, .ws_col = 43}) == 0) {
        struct winsize size;
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
        printf("%dx%d %d\n", size.ws_row, size.ws_col, tcgetpgrp(STDIN_FILENO) == getpid());
        return 3;
    }
    char line[32];
    fscanf(fdopen(master, "r"), "%31[^\r]", line);
    wait(&status);
    printf("%s, status %d\n", line, WEXITSTATUS(status));
}
