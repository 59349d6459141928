/* Addresses as text, and a socket pair that passes a descriptor. Nothing leaves the process. */
#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    const char *addresses[] = {"::", "::1", "1::", "1:0:0:2:0:0:0:3", "1:2:3:4:5:6:0:8", "::ffff:1.2.3.4", "1::2::3",
                               "1:", ":1", "1:2:3:4:5:6:7", "12345::", "1:2:3:4:5:6:7:8:9", ":::"};
    char bytes[16], text[INET6_ADDRSTRLEN], port[8];
    for (int i = 0; i < 13; i++)
        puts(inet_pton(AF_INET6, addresses[i], bytes) ? inet_ntop(AF_INET6, bytes, text, sizeof text) : "invalid");
    printf("%x %x %d\n", ntohl(inet_addr("0x7f.1")), inet_addr("1.2.3.256"), inet_pton(AF_INET, "1.2.3", bytes));

    struct addrinfo *found, hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    getaddrinfo("127.0.0.1", "8080", &hints, &found);
    getnameinfo(found->ai_addr, found->ai_addrlen, text, sizeof text, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    printf("%s %s %d\n", text, port, found->ai_protocol);
    puts(gai_strerror(getaddrinfo("not a number", NULL, &hints, &found)));

    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct iovec data = {strcpy(text, "hello\n"), 6};
    struct msghdr message = {NULL, 0, &data, 1, control, sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    *(int *)CMSG_DATA(header) = STDOUT_FILENO;
    sendmsg(ends[0], &message, 0);
    printf("ready %d\n", poll(&(struct pollfd){ends[1], POLLIN}, 1, 1000));
    fflush(stdout);
    ssize_t length = recvmsg(ends[1], &message, 0);
    write(*(int *)CMSG_DATA(header), text, length);
    return CMSG_NXTHDR(&message, header) != NULL;
}
