#include "internal/syscall.h"
#include <sys/socket.h>

int socket(int family, int type, int protocol)
{
    return sys_or_fail(SYS_socket, family, type, protocol);
}

int socketpair(int family, int type, int protocol, int ends[2])
{
    return sys_or_fail(SYS_socketpair, family, type, protocol, ends);
}

int bind(int fd, const struct sockaddr *address, socklen_t length)
{
    return sys_or_fail(SYS_bind, fd, address, length);
}

int listen(int fd, int backlog)
{
    return sys_or_fail(SYS_listen, fd, backlog);
}

int accept4(int fd, struct sockaddr *address, socklen_t *length, int flags)
{
    return sys_waiting(SYS_accept4, fd, address, length, flags);
}

int accept(int fd, struct sockaddr *address, socklen_t *length)
{
    return accept4(fd, address, length, 0);
}

int connect(int fd, const struct sockaddr *address, socklen_t length)
{
    return sys_waiting(SYS_connect, fd, address, length);
}

int shutdown(int fd, int how)
{
    return sys_or_fail(SYS_shutdown, fd, how);
}

int getsockname(int fd, struct sockaddr *address, socklen_t *length)
{
    return sys_or_fail(SYS_getsockname, fd, address, length);
}

int getpeername(int fd, struct sockaddr *address, socklen_t *length)
{
    return sys_or_fail(SYS_getpeername, fd, address, length);
}

int getsockopt(int fd, int level, int option, void *value, socklen_t *length)
{
    return sys_or_fail(SYS_getsockopt, fd, level, option, value, length);
}

int setsockopt(int fd, int level, int option, const void *value, socklen_t length)
{
    return sys_or_fail(SYS_setsockopt, fd, level, option, value, length);
}

ssize_t sendto(int fd, const void *data, size_t size, int flags, const struct sockaddr *address, socklen_t length)
{
    return sys_waiting(SYS_sendto, fd, data, size, flags, address, length);
}

ssize_t send(int fd, const void *data, size_t size, int flags)
{
    return sendto(fd, data, size, flags, NULL, 0);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    return sys_waiting(SYS_sendmsg, fd, message, flags);
}

ssize_t recvfrom(int fd, void *data, size_t size, int flags, struct sockaddr *address, socklen_t *length)
{
    return sys_waiting(SYS_recvfrom, fd, data, size, flags, address, length);
}

ssize_t recv(int fd, void *data, size_t size, int flags)
{
    return recvfrom(fd, data, size, flags, NULL, NULL);
}

ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
    return sys_waiting(SYS_recvmsg, fd, message, flags);
}

struct cmsghdr *__cmsg_nxthdr(struct msghdr *message, struct cmsghdr *header)
{
    size_t next = (char *)header - (char *)message->msg_control + CMSG_ALIGN(header->cmsg_len);
    bool fits = header->cmsg_len >= sizeof *header && next + sizeof *header <= message->msg_controllen;
    return fits ? (struct cmsghdr *)((char *)message->msg_control + next) : NULL;
}
