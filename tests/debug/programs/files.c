/* Reads its input, uses a file and the heap, and handles a signal and a fault. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static sigjmp_buf recovery;
static volatile int signals;

static void count(int number) {
    signals += number;
}

static void recover(int number) {
    siglongjmp(recovery, number);
}

int main(void) {
    char line[64];
    double mean = 0;
    signal(SIGUSR1, count);
    signal(SIGSEGV, recover);
    FILE *log = tmpfile();
    for (int n = 1; fgets(line, sizeof line, stdin); n++) {
        size_t size = 40000 * n;
        char *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memset(block + size / 2, line[0], 5000);
        mprotect(block, size, PROT_READ);
        if (!sigsetjmp(recovery, 1))
            n % 2 ? (void)(*block = 1) : ((void (*)(void))block)();
        mean += (atof(line) - mean) / n;
        fprintf(log, "%d %.3f\n", block[size / 2], mean);
        munmap(block, size);
        free(memset(malloc(size), n, 300));
        raise(SIGUSR1);
        printf("read %s", line);
        fflush(stdout);
    }
    rewind(log);
    while (fgets(line, sizeof line, log))
        fputs(line, stdout);
    printf("%d\n", signals);
    return 3;
}
