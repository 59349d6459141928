/* Threads that race, and a child process with a pipe and shared memory. */
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long total;

static void *work(void *step) {
    for (int i = 0; i < 9000; i++)
        total += (long)step;
    return NULL;
}

int main(void) {
    int ends[2];
    int *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pipe(ends);
    if (!fork()) {
        work((void *)5);
        *shared = getchar();
        write(ends[1], "child", 6);
        return 7;
    }
    pthread_t threads[2];
    for (long i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, (void *)(i + 1));
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    int status;
    char word[8];
    wait(&status);
    read(ends[0], word, sizeof word);
    printf("%ld %s %c %d\n", total, word, *shared, WEXITSTATUS(status));
    munmap(shared, 4096);
    return 0;
}
