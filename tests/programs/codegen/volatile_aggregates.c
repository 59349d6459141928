// A loop that waits for a signal handler has to read a volatile struct, or a number in two halves, anew each time.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

struct pair { int ready, other; };
struct guarded { volatile int ready[1]; int other; };

static volatile struct pair whole;
static struct guarded partly;
static volatile __int128 wide;
static volatile double _Complex plane;
static volatile int stage;

static void tick(int signal) {
    whole.ready = stage >= 1;
    partly.ready[0] = stage >= 2;
    wide = stage >= 3;
    plane = stage >= 4;
}

int main(void) {
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
    struct pair pair;
    struct guarded guarded;
    stage = 1;
    do pair = whole; while (!pair.ready);
    stage = 2;
    do guarded = partly; while (!guarded.ready[0]);
    stage = 3;
    while (wide == 0);
    stage = 4;
    while (plane == 0);
    puts("all four arrived");
}
