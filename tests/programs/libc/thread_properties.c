#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/prctl.h>

static sem_t go;

static void *work(void *result)
{
    sem_wait(&go);
    return result;
}

int main(void)
{
    pthread_attr_t attributes;
    struct sched_param parameters = {5};
    pthread_t thread;
    int value;
    void *result;
    sem_init(&go, 0, 0);
    pthread_attr_init(&attributes);
    printf("priority out of range: %d\n", pthread_attr_setschedparam(&attributes, &parameters) == EINVAL);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_getinheritsched(&attributes, &value);
    printf("explicit: %d\n", value == PTHREAD_EXPLICIT_SCHED);
    printf("create: %d\n", pthread_create(&thread, &attributes, work, "done"));

    printf("get: %d", pthread_getschedparam(thread, &value, &parameters));
    printf(", policy %d, priority %d\n", value, parameters.sched_priority);
    cpu_set_t allowed;
    printf("affinity: %d", pthread_getaffinity_np(pthread_self(), sizeof allowed, &allowed));
    printf(" %d %d\n", CPU_ISSET(sched_getcpu(), &allowed), pthread_setaffinity_np(thread, sizeof allowed, &allowed));

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("busy: %d\n", pthread_tryjoin_np(thread, &result) == EBUSY);
    printf("timed out: %d\n", pthread_timedjoin_np(thread, &result, &now) == ETIMEDOUT);
    sem_post(&go);
    now.tv_sec += 600;
    printf("join: %d", pthread_timedjoin_np(thread, &result, &now));
    printf(" %s\n", (char *)result);

    char name[16];
    printf("too long: %d\n", pthread_setname_np(pthread_self(), "sixteen letters!") == ERANGE);
    pthread_setname_np(pthread_self(), "first");
    prctl(PR_GET_NAME, name);
    puts(name);
    prctl(PR_SET_NAME, "second");
    pthread_getname_np(pthread_self(), name, sizeof name);
    puts(name);
}
