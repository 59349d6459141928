#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

static jmp_buf top;
static volatile int caught;

static void give_up(void) {
    longjmp(top, 1);
}

static void handle(int number) {
    caught = number;
}

static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int main(void) {
    int pair[] = {2, 1};
    if (!setjmp(top))
        give_up();
    signal(SIGUSR1, handle);
    raise(SIGUSR1);
    qsort(pair, 2, sizeof *pair, compare);
    void (*nothing)(void) = NULL;
    nothing();
}
