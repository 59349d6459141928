#include "show.h"
#include <sys/epoll.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/shm.h>

static int change(int set, int amount, int flags)
{
    return semop(set, &(struct sembuf){0, amount, flags}, 1);
}

static void system_v(void)
{
    struct shmid_ds status;
    int segment = shmget(IPC_PRIVATE, 5000, 0600), set = semget(IPC_PRIVATE, 2, 0600);
    int *shared = shmat(segment, NULL, 0);
    SHOW(change(set, -1, IPC_NOWAIT));
    pid_t child = fork();
    if (!child) {
        ((int *)shmat(segment, NULL, 0))[1100] = 42;
        _exit(change(set, 3, 0));
    }
    SHOW(change(set, -1, 0) + shared[1100]);
    SHOW(status_of(child));
    SHOW(IN_CHILD(change(set, -2, SEM_UNDO)));
    SHOW(semctl(set, 0, GETVAL));
    SHOW(semctl(set, 1, SETVAL, 7));
    SHOW(semctl(set, 1, GETVAL));
    SHOW(semctl(set, 0, IPC_RMID));
    SHOW(change(set, 1, 0));
    SHOW(shmctl(segment, IPC_RMID, NULL));
    SHOW(shmctl(segment, IPC_STAT, &status) + status.shm_segsz + status.shm_nattch);
    SHOW(shmdt(shared));
    SHOW(shmat(segment, NULL, 0));
}

static void events(int ends[2])
{
    char text[8];
    struct epoll_event event = {EPOLLIN, {.u64 = 77}};
    int set = epoll_create1(0);
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &event));
    SHOW(epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &event));
    SHOW(epoll_wait(set, &event, 1, 2));
    if (!fork())
        _exit(write(ends[1], "ab", 2));
    SHOW(epoll_wait(set, &event, 1, -1) + event.data.u64);
    SHOW(epoll_wait(set, &event, 1, 0));
    event.events = EPOLLIN | EPOLLET;
    SHOW(epoll_ctl(set, EPOLL_CTL_MOD, ends[0], &event));
    SHOW(epoll_wait(set, &event, 1, 0));
    SHOW(epoll_wait(set, &event, 1, 0));
    SHOW(read(ends[0], text, sizeof text) + write(ends[1], "c", 1));
    SHOW(epoll_wait(set, &event, 1, 0));
}

int main(void)
{
    int ends[2], file = open("text", O_RDWR | O_CREAT, 0600);
    off_t offset = 5;
    write(file, "skip this line\n", 15);
    SHOW(sendfile(1, file, &offset, 100) + offset);
    lseek(file, 10, SEEK_SET);
    SHOW(sendfile(1, file, NULL, 100));
    SHOW(lseek(file, 0, SEEK_CUR));
    system_v();
    pipe(ends);
    events(ends);
}
