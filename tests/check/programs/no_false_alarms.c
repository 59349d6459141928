// Correct code that a careless checker would accuse.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : abort())

struct padded {
    char tag;
    long unset;
    int value;
};

static void swap_bytes(void *first, void *second, size_t size) {
    for (char *a = first, *b = second; size--; a++, b++) {
        char held = *a;
        *a = *b;
        *b = held;
    }
}

static struct padded passed_on(struct padded p) {
    return p;
}

static int by_value(const void *a, const void *b) {
    return ((const struct padded *)a)->value - ((const struct padded *)b)->value;
}

static void partly_initialized(void) {
    struct padded a, all[3];
    a.value = 3;
    struct padded b = a;
    all[0] = passed_on(b);
    memcpy(&all[1], &a, sizeof a);
    all[2].unset = a.unset;
    all[2].value = 1;
    swap_bytes(&all[1], &all[2], sizeof a);
    qsort(all, 3, sizeof a, by_value);
    EXPECT(all[0].value == 1 && all[2].value == 3);
    struct {
        unsigned low : 3, high : 9;
    } bits;
    bits.high = 300;
    EXPECT(bits.high == 300);
    unsigned short chains[4], *link = chains + 4;
    chains[1] = 9;
    do {
        unsigned old = *--link;
        *link = old >= 4 ? old - 4 : 0;
    } while (link > chains);
    chains[2] -= 1, chains[3] = chains[0];
    EXPECT(chains[1] == 5);
    long double wide;
    sscanf("2", "%Lf", &wide);
    EXPECT(wide == 2);
}

static void written_by_the_library(void) {
    struct stat status;
    struct tm parts;
    time_t then = 0xc1c1;
    int ends[2];
    char *end;
    unsigned char byte;
    EXPECT(stat(".", &status) == 0 && S_ISDIR(status.st_mode));
    EXPECT(gmtime_r(&then, &parts) && parts.tm_year == 70);
    EXPECT(strtol("12x", &end, 10) == 12 && *end == 'x');
    EXPECT(pipe(ends) == 0 && write(ends[1], "\xc1", 1) == 1 && read(ends[0], &byte, 1) == 1 && byte == 0xc1);
    void *(*volatile unseen)(void *, const void *, size_t) = memcpy;
    unsigned char bytes[8];
    unseen(bytes, "\xc1\1\xc1\xc1\xc1\xc1\2\xc1", 8);
    EXPECT(bytes[7] == 0xc1 && bytes[0] == 0xc1 && bytes[3] == 0xc1);
}

static void bounds(void) {
    struct {
        int count, items[1];
    } *stretched = malloc(5 * sizeof(int));
    stretched->items[3] = 1;
    free(stretched);
    int grid[2][3] = {0}, *flat = &grid[0][0];
    EXPECT(&grid[2][0] - flat == 6 || flat[5] == 0);
    char word[3] = "abc", copy[16];
    snprintf(copy, sizeof copy, "%.3s%.*s", word, 2, word);
    EXPECT(strncmp(word, "abcd", 3) == 0 && memchr(word, 'b', 100) && strlen(copy) == 5);
    _Alignas(256) char aligned[3];
    EXPECT((size_t)aligned % 256 == 0);
}

static int sum(int count, ...) {
    va_list first, second;
    va_start(first, count);
    va_copy(second, first);
    int total = 0;
    while (count--)
        total += va_arg(second, int);
    return total;
}

static void finish(int *flag) {
    EXPECT(*flag);
}

static void scopes(int rounds) {
    for (int round = 0; round < rounds; round++) {
        char varying[1000 + round % 7];
        varying[999] = 0;
    }
    for (int round = 0; round < 2; round++) {
        switch (round) {
            int skipped[2];
        default:
            skipped[1] = round;
            EXPECT(skipped[1] == round);
        }
        int *literal = (int[]){round, 2};
        EXPECT(literal[0] == round);
    }
    __attribute__((cleanup(finish))) int done = 0;
    done = 1;
}

static void arithmetic(int one) {
    atomic_int counter = 2147483647;
    atomic_fetch_add(&counter, one);
    int result;
    EXPECT(__builtin_add_overflow(2147483647, one, &result) && __builtin_mul_overflow(2147483647, one + 1, &result));
    long wide;
    EXPECT(__builtin_sub_overflow(-9223372036854775807L, one + 1L, &wide));
    signed char small = 127;
    small += one;
    EXPECT(one << 31 < 0 && -one << 4 == -16 && 0u - one > 0 && small < 0);
}

static jmp_buf landing;
static ucontext_t outer, inner;
static volatile sig_atomic_t signals;

static void dive(int depth) {
    int mine[4] = {depth};
    if (depth == 0)
        longjmp(landing, 1);
    dive(mine[0] - 1);
}

static void coroutine(void) {
    for (int kept[1] = {0};; kept[0]++)
        EXPECT(swapcontext(&inner, &outer) == 0 && kept[0] < 3);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    int copy[1] = {info->si_signo};
    signals += copy[0] == number;
}

static void *worker(void *argument) {
    for (int round = 0; round < 100; round++) {
        char *text = strdup("x");
        EXPECT(sum(2, round, *text) == round + 'x');
        free(text);
    }
    return argument;
}

static void control(void) {
    for (volatile int round = 0; round < 1000; round++)
        if (!setjmp(landing))
            dive(3);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
    makecontext(&inner, coroutine, 0);
    for (int round = 0; round < 3; round++) {
        swapcontext(&outer, &inner);
        scopes(500);
    }
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, NULL);
    EXPECT(raise(SIGUSR1) == 0 && signals == 1);
    pthread_t threads[3];
    for (int index = 0; index < 3; index++)
        pthread_create(&threads[index], NULL, worker, NULL);
    for (int index = 0; index < 3; index++)
        pthread_join(threads[index], NULL);
}

static int deep(int depth) {
    int mine[2] = {depth, 1};
    return depth ? deep(depth - 1) + mine[1] : 0;
}

static void no_leaks(void) {
    static char *inside;
    static _Thread_local char *mine;
    inside = (char *)malloc(100) + 50;
    mine = malloc(0);
    void **mapped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *mapped = malloc(1);
    setenv("NAME", "first", 1);
    setenv("NAME", "second", 1);
    fputs("unclosed", fopen("/dev/null", "w"));
    for (int round = 0; round < 3; round++) {
        char *huge = calloc(100, 1 << 20);
        EXPECT(huge[99 << 20] == 0);
        free(huge);
    }
}

int main(int argc, char **argv) {
    char *still_here = malloc(1);
    partly_initialized();
    written_by_the_library();
    bounds();
    scopes(100000);
    arithmetic(argc);
    control();
    EXPECT(deep(150000) == 150000);
    no_leaks();
    exit(still_here == NULL);
}
