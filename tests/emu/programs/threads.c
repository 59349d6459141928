#include "show.h"
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long total, turn;
static volatile int go;
static _Thread_local long own = 100;

static void *work(void *argument)
{
    while (!go)
        continue;
    for (int i = 0; i < 5000; i++) {
        pthread_mutex_lock(&mutex);
        total++;
        pthread_mutex_unlock(&mutex);
        own += (long)argument;
    }
    pthread_mutex_lock(&mutex);
    while (turn != (long)argument)
        pthread_cond_wait(&changed, &mutex);
    printf("thread %ld\n", turn--);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    return (void *)own;
}

static void *end_process(void *argument)
{
    exit(6);
}

int main(void)
{
    pthread_t threads[4];
    turn = 3;
    for (long i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    usleep(1000);
    go = 1;
    void *results[4];
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], &results[i]);
    for (int i = 0; i < 4; i++)
        SHOW(results[i]);
    SHOW(total + own);

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    pthread_mutex_lock(&mutex);
    SHOW(pthread_cond_timedwait(&changed, &mutex, &now) == ETIMEDOUT);
    SHOW(IN_CHILD(pthread_create(threads, NULL, end_process, NULL) + pause()));
}
