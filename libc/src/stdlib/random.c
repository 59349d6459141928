/* rand and random give the same sequences as glibc's, so a seeded program prints what gcc's build of it prints.
 * The generator is an additive lagged Fibonacci one, or a linear congruential one if the state is a single word. */
#include "internal/libc.h"
#include <errno.h>
#include <stdlib.h>

static const struct { unsigned char words, lag; } shapes[] = {{1, 0}, {7, 3}, {15, 1}, {31, 3}, {63, 1}};

/* Word 0 of a state holds its shape and position while another state is in use. */
static unsigned default_state[32], *state;
static unsigned shape = 3, front, rear;
static int random_lock;

static unsigned step(void)
{
    unsigned *words = state + 1, count = shapes[shape].words;
    if (count == 1)
        return words[0] = (words[0] * 1103515245 + 12345) & 0x7fffffff;
    unsigned sum = words[front] += words[rear];
    front = front + 1 == count ? 0 : front + 1;
    rear = rear + 1 == count ? 0 : rear + 1;
    return sum >> 1;
}

static void seed_state(unsigned seed)
{
    if (!state)
        state = default_state;
    unsigned count = shapes[shape].words;
    long word = (int)(seed ? seed : 1);
    for (unsigned i = 1; i <= count; i++) {
        state[i] = word;
        word = word * 16807 % 2147483647;
        if (word < 0)
            word += 2147483647;
    }
    front = shapes[shape].lag;
    rear = 0;
    for (unsigned i = 0; count > 1 && i < 10 * count; i++)
        step();
}

long random(void)
{
    lock(&random_lock);
    if (unlikely(!state))
        seed_state(1);
    long value = step();
    unlock(&random_lock);
    return value;
}

void srandom(unsigned seed)
{
    lock(&random_lock);
    seed_state(seed);
    unlock(&random_lock);
}

int rand(void)
{
    return random();
}

ALIAS(srandom, srand);

static char *put_state_aside(void)
{
    if (!state)
        seed_state(1);
    state[0] = rear * COUNT_OF(shapes) + shape;
    return (char *)state;
}

char *initstate(unsigned seed, char *buffer, size_t size)
{
    if (size < 8) {
        errno = EINVAL;
        return NULL;
    }
    lock(&random_lock);
    char *previous = put_state_aside();
    shape = COUNT_OF(shapes) - 1;
    while ((shapes[shape].words + 1) * sizeof *state > size)
        shape--;
    state = (unsigned *)buffer;
    seed_state(seed);
    put_state_aside();
    unlock(&random_lock);
    return previous;
}

char *setstate(char *buffer)
{
    lock(&random_lock);
    char *previous = put_state_aside();
    state = (unsigned *)buffer;
    shape = state[0] % COUNT_OF(shapes);
    rear = state[0] / COUNT_OF(shapes) % shapes[shape].words;
    front = (rear + shapes[shape].lag) % shapes[shape].words;
    unlock(&random_lock);
    return previous;
}

int rand_r(unsigned *seed)
{
    int value = 0;
    for (int round = 0; round < 3; round++) {
        *seed = *seed * 1103515245 + 12345;
        value = value << 10 | (*seed >> 16 & (round == 0 ? 2047 : 1023));
    }
    return value;
}
