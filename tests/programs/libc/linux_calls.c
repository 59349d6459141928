#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
    int file = memfd_create("scratch", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    printf("fallocate: %d", fallocate(file, 0, 0, 5000));
    printf(" %ld\n", (long)lseek(file, 0, SEEK_END));
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    unsigned char resident = *page = 2;
    printf("mincore: %d", mincore(page, 4096, &resident));
    printf(" %d\n", resident & 1);

    struct epoll_event event;
    printf("epoll_pwait: %d\n", epoll_pwait(epoll_create1(0), &event, 1, 0, NULL));
    int kept = dup2(file, 40), closed = dup2(file, 41);
    closefrom(closed);
    printf("closefrom: %d %d\n", fcntl(kept, F_GETFD), fcntl(closed, F_GETFD));
    printf("fpathconf: %ld\n", fpathconf(closed, _PC_NAME_MAX));

    struct rlimit limit, same;
    printf("prlimit: %d", prlimit(0, RLIMIT_NOFILE, NULL, &limit) + getrlimit(RLIMIT_NOFILE, &same));
    printf(" %d\n", limit.rlim_cur == same.rlim_cur);

    printf("%s %d %d\n", strndupa("abcdef", 3), WEXITSTATUS(W_EXITCODE(7, 0)), WSTOPSIG(W_STOPCODE(19)));
    printf("%s, %d\n", hstrerror(HOST_NOT_FOUND), gethostbyaddr("\1\2\3", 3, AF_INET) == NULL);
}
