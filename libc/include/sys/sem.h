#ifndef _SYS_SEM_H
#define _SYS_SEM_H

#include <features.h>
#include <sys/ipc.h>

struct semid_ds {
    struct ipc_perm sem_perm;
    time_t sem_otime, __reserved1, sem_ctime, __reserved2;
    unsigned long sem_nsems, __reserved[2];
};

struct sembuf {
    unsigned short sem_num;
    short sem_op, sem_flg;
};

#define _SEM_SEMUN_UNDEFINED 1
#define SEM_UNDO 4096
#define GETPID 11
#define GETVAL 12
#define GETALL 13
#define GETNCNT 14
#define GETZCNT 15
#define SETVAL 16
#define SETALL 17

int semget(key_t, int, int);
int semop(int, struct sembuf *, size_t);
int semctl(int, int, int, ...);

#ifdef __USE_GNU
struct timespec;
int semtimedop(int, struct sembuf *, size_t, const struct timespec *);
#endif

#endif
