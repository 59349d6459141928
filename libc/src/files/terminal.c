#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* The kernel's struct termios is the start of ours, up to the 19th control character. */
int tcgetattr(int fd, struct termios *result)
{
    struct termios settings = {0};
    if (ioctl(fd, TCGETS, &settings) < 0)
        return -1;
    settings.c_ispeed = settings.c_ospeed = cfgetospeed(&settings);
    *result = settings;
    return 0;
}

int tcsetattr(int fd, int when, const struct termios *settings)
{
    return when < TCSANOW || when > TCSAFLUSH ? __fail(EINVAL) : ioctl(fd, TCSETS + when, settings);
}

int tcdrain(int fd)
{
    return ioctl(fd, TCSBRK, 1L);
}

int tcsendbreak(int fd, int duration)
{
    return ioctl(fd, TCSBRK, 0L);
}

int tcflow(int fd, int action)
{
    return ioctl(fd, TCXONC, (long)action);
}

int tcflush(int fd, int queue)
{
    return ioctl(fd, TCFLSH, (long)queue);
}

int tcsetpgrp(int fd, pid_t group)
{
    return ioctl(fd, TIOCSPGRP, &group);
}

static int ask_number(int fd, unsigned long request)
{
    int number;
    return ioctl(fd, request, &number) < 0 ? -1 : number;
}

pid_t tcgetpgrp(int fd)
{
    return ask_number(fd, TIOCGPGRP);
}

pid_t tcgetsid(int fd)
{
    return ask_number(fd, TIOCGSID);
}

speed_t cfgetospeed(const struct termios *settings)
{
    return settings->c_cflag & CBAUD;
}

int cfsetospeed(struct termios *settings, speed_t speed)
{
    if (speed & ~CBAUD)
        return __fail(EINVAL);
    settings->c_cflag = (settings->c_cflag & ~CBAUD) | speed;
    settings->c_ispeed = settings->c_ospeed = speed;
    return 0;
}

/* There is one speed for both directions; an input speed of zero asks for just that. */
int cfsetispeed(struct termios *settings, speed_t speed)
{
    return speed ? cfsetospeed(settings, speed) : 0;
}

ALIAS(cfgetospeed, cfgetispeed);
ALIAS(cfsetospeed, cfsetspeed);

void cfmakeraw(struct termios *settings)
{
    settings->c_iflag &= ~(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON);
    settings->c_oflag &= ~OPOST;
    settings->c_lflag &= ~(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
    settings->c_cflag = (settings->c_cflag & ~(CSIZE | PARENB)) | CS8;
    settings->c_cc[VMIN] = 1;
    settings->c_cc[VTIME] = 0;
}

int isatty(int fd)
{
    struct termios settings;
    return sys_or_fail(SYS_ioctl, fd, TCGETS, &settings) == 0;
}

int ttyname_r(int fd, char *name, size_t size)
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = isatty(fd) ? readlink(link, name, size) : -1;
    if (length < 0 || (size_t)length == size)
        return length < 0 ? errno : ERANGE;
    name[length] = 0;
    return 0;
}

static char *unless_error(int error, char *name)
{
    if (error)
        errno = error;
    return error ? NULL : name;
}

char *ttyname(int fd)
{
    static char name[64];
    return unless_error(ttyname_r(fd, name, sizeof name), name);
}

char *ctermid(char *name)
{
    return name ? strcpy(name, "/dev/tty") : "/dev/tty";
}

int posix_openpt(int flags)
{
    return open("/dev/ptmx", flags);
}

int grantpt(int fd)
{
    return ask_number(fd, TIOCGPTN) < 0 ? -1 : 0;
}

int unlockpt(int fd)
{
    return ioctl(fd, TIOCSPTLCK, &(int){0});
}

int ptsname_r(int fd, char *name, size_t size)
{
    int number = ask_number(fd, TIOCGPTN);
    return number < 0 ? errno : (size_t)snprintf(name, size, "/dev/pts/%d", number) < size ? 0 : ERANGE;
}

char *ptsname(int fd)
{
    static char name[32];
    return unless_error(ptsname_r(fd, name, sizeof name), name);
}

char *getpass(const char *prompt)
{
    static char *line;
    static size_t capacity;
    FILE *terminal = fopen("/dev/tty", "r+e"), *in = terminal ? terminal : stdin, *out = terminal ? terminal : stderr;
    struct termios before;
    bool hides = tcgetattr(fileno(in), &before) == 0;
    if (hides) {
        struct termios quiet = before;
        quiet.c_lflag &= ~(ECHO | ISIG);
        tcsetattr(fileno(in), TCSAFLUSH, &quiet);
    }
    fputs(prompt, out);
    fflush(out);
    ssize_t length = getline(&line, &capacity, in);
    if (line)
        line[length < 0 ? 0 : strcspn(line, "\n")] = 0;
    if (hides) {
        tcsetattr(fileno(in), TCSAFLUSH, &before);
        fputc('\n', out);
    }
    if (terminal)
        fclose(terminal);
    return line;
}
