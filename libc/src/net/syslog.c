/* Each message is one datagram to the system's logger. */
#include "internal/libc.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

static const char *identity;
static int options, default_facility = LOG_USER, mask = 0xff;

void openlog(const char *name, int new_options, int facility)
{
    identity = name;
    options = new_options;
    default_facility = facility ? facility : default_facility;
}

void closelog(void)
{
    identity = NULL;
}

int setlogmask(int new_mask)
{
    int old = mask;
    mask = new_mask ? new_mask : mask;
    return old;
}

void vsyslog(int priority, const char *format, va_list arguments)
{
    static const struct sockaddr_un logger = {AF_UNIX, "/dev/log"};
    if (!(mask & LOG_MASK(LOG_PRI(priority))))
        return;
    char message[2048];
    int saved_errno = errno;
    int start = sprintf(message, "<%d>", priority == LOG_PRI(priority) ? priority | default_facility : priority);
    int length = start + sprintf(message + start, options & LOG_PID ? "%.200s[%d]: " : "%.200s: ",
                                 identity ? identity : program_invocation_short_name, getpid());
    vsnprintf(message + length, sizeof message - length, format, arguments);
    length = strlen(message);
    if (options & LOG_PERROR)
        dprintf(STDERR_FILENO, message[length - 1] == '\n' ? "%s" : "%s\n", message + start);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd >= 0) {
        sendto(fd, message, length, MSG_NOSIGNAL, (const struct sockaddr *)&logger, sizeof logger);
        close(fd);
    }
    errno = saved_errno;
}

void syslog(int priority, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsyslog(priority, format, arguments);
    va_end(arguments);
}
