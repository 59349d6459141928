/* Calls from BSD, System V and Linux that programs use without asking configure. */
#define _GNU_SOURCE
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/timeb.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t caught;

static void count(int signal)
{
    caught++;
}

static void signals(void)
{
    printf("%d", sigset(SIGUSR1, count) == SIG_DFL);
    sighold(SIGUSR1);
    raise(SIGUSR1);
    printf(" %d", caught);
    sigrelse(SIGUSR1);
    printf(" %d", caught);
    printf(" %d", sigset(SIGUSR1, SIG_HOLD) == count);
    printf(" %d", sigset(SIGUSR1, count) == SIG_HOLD);
    sigignore(SIGUSR1);
    raise(SIGUSR1);
    printf(" %d %d\n", caught, sighold(1000));
}

static void files(void)
{
    int fd = fileno(tmpfile());
    char first[3] = "", second[4] = "";
    pwritev(fd, (struct iovec[]){{"abc", 3}, {"def", 3}}, 2, 10);
    long size = preadv(fd, (struct iovec[]){{first, 2}, {second, 3}}, 2, 11);
    printf("%ld %s %s %ld\n", size, first, second, (long)lseek(fd, 0, SEEK_CUR));
    printf("%d\n", ppoll(&(struct pollfd){fd, POLLOUT}, 1, &(struct timespec){1}, NULL));

    struct statfs raw;
    struct statvfs portable;
    int failed = statfs(".", &raw) | statvfs(".", &portable);
    printf("%d %d\n", failed, raw.f_namelen == portable.f_namemax && raw.f_blocks == portable.f_blocks);
    printf("%d %d\n", euidaccess(".", R_OK), eaccess("missing", F_OK));
}

int main(void)
{
    signals();
    files();

    uid_t real, effective, saved;
    getresuid(&real, &effective, &saved);
    gid_t list[2];
    int room = 2, found = getgrouplist("no such user", 77, list, &room);
    printf("%d %d %u\n", effective == geteuid(), found, list[0]);

    struct timeb now;
    ftime(&now);
    printf("%d %d\n", labs(time(NULL) - now.time) < 60 && now.millitm < 1000, timespec_getres(NULL, TIME_UTC));

    unsigned seen = 0;
    for (int i = 0; i < 300; i++)
        seen |= 1u << arc4random_uniform(3);
    printf("%u %lld\n", seen, strtoq("-12", NULL, 10));
}
