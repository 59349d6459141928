#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 5000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static pthread_key_t key;
static sem_t finished;
static long locked_total, written_total, turn;
static atomic_int atomic_total, destroyed;
static _Thread_local _Alignas(128) int own[300] = {5};

static void destroy(void *value)
{
    atomic_fetch_add(&destroyed, 1);
}

static void make_key(void)
{
    pthread_key_create(&key, destroy);
}

static void *work(void *argument)
{
    long index = (long)argument;
    pthread_once(&once, make_key);
    pthread_setspecific(key, own);
    errno = index;
    pthread_barrier_wait(&barrier);
    own[0] += errno + (size_t)own % 128;
    for (int i = 0; i < ROUNDS; i++) {
        void *volatile block = malloc(i % 2000);
        pthread_mutex_lock(&mutex);
        locked_total++;
        pthread_mutex_unlock(&mutex);
        (i % 2 ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&shared);
        if (i % 2)
            written_total++;
        pthread_rwlock_unlock(&shared);
        atomic_fetch_add(&atomic_total, 1);
        free(block);
    }
    pthread_mutex_lock(&mutex);
    while (turn != index)
        pthread_cond_wait(&changed, &mutex);
    printf("thread %ld has %d\n", turn++, *(int *)pthread_getspecific(key));
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    return argument;
}

static void unlock(void *unused)
{
    printf("cleanup, unlock gives %d\n", pthread_mutex_unlock(&mutex));
}

static void *wait_forever(void *unused)
{
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push(unlock, NULL);
    for (;;)
        pthread_cond_wait(&changed, &mutex);
    pthread_cleanup_pop(0);
}

static int post(void *unused)
{
    sem_post(&finished);
    return -3;
}

static void *outlive(void *first)
{
    pthread_join((pthread_t)first, NULL);
    puts("the last thread ends the program");
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    void *result;
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], &result);
    printf("%ld %ld %d %d %ld\n", locked_total, written_total, atomic_load(&atomic_total), destroyed, (long)result);

    for (int delay = 0; delay <= 5000; delay += 5000) {
        pthread_create(&threads[0], NULL, wait_forever, NULL);
        usleep(delay);
        pthread_cancel(threads[0]);
        pthread_join(threads[0], &result);
        printf("cancelled %d\n", result == PTHREAD_CANCELED);
    }

    thrd_t thread;
    int answer;
    sem_init(&finished, 0, 0);
    for (int i = 0; i < 20; i++) {
        thrd_create(&thread, post, NULL);
        i % 2 ? thrd_join(thread, &answer) : thrd_detach(thread);
        sem_wait(&finished);
    }
    mtx_t recursive;
    mtx_init(&recursive, mtx_recursive);
    printf("%d %d\n", answer, mtx_lock(&recursive) + mtx_trylock(&recursive));
    pthread_mutex_lock(&mutex);
    printf("timed out %d\n", pthread_cond_timedwait(&changed, &mutex, &(struct timespec){1}) == ETIMEDOUT);

    fflush(stdout);
    if (fork() == 0) {
        puts("child");
        exit(0);
    }
    wait(NULL);
    pthread_create(&threads[0], NULL, outlive, (void *)pthread_self());
    pthread_exit(NULL);
}
