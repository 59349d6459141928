/* A seeded program prints what it prints with glibc: the same random numbers, and equal elements in their order. */
#define _GNU_SOURCE
#include <assert.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned char bytes[12 * 701];

static int by_first_byte(const void *a, const void *b)
{
    return *(const unsigned char *)a % 16 - *(const unsigned char *)b % 16;
}

static int by_first_byte_in_place(const void *a, const void *b)
{
    assert((size_t)a - (size_t)bytes < sizeof bytes && (size_t)b - (size_t)bytes < sizeof bytes);
    return by_first_byte(a, b);
}

static int by_address(const void *a, const void *b)
{
    return (a > b) - (a < b);
}

static unsigned walked;

static void visit(const void *node, VISIT when, int depth)
{
    if (when == postorder || when == leaf)
        walked = walked * 31 + *(const long *)node;
    assert(depth < 20);
}

int main(void)
{
    printf("%d\n", rand());
    unsigned seed = 9;
    char state[64];
    srand(-5);
    printf("%d %d\n", rand(), rand_r(&seed));
    char *usual = initstate(3, state, sizeof state);
    printf("%ld", random());
    setstate(usual);
    printf(" %ld\n", random());
    srand48(11);
    printf("%.15f", drand48());
    printf(" %ld\n", mrand48());

    for (size_t size = 1; size <= 12; size += size < 4 ? 3 : 4) {
        unsigned sum = 0;
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = rand();
        qsort(bytes, 701, size, by_first_byte_in_place);
        for (size_t i = 0; i < sizeof bytes; i++)
            sum = sum * 31 + bytes[i];
        printf("size %zu: %u, found %d\n", size, sum, bsearch("\7", bytes, 701, size, by_first_byte) != NULL);
    }

    void *root = NULL;
    for (long i = 1; i < 2000; i++) {
        tsearch((void *)i, &root, by_address);
        tdelete((void *)(random() % i + 1), &root, by_address);
    }
    twalk(root, visit);
    hcreate(10);
    hsearch((ENTRY){"key", "value"}, ENTER);
    printf("%u %s %d\n", walked, (char *)hsearch((ENTRY){"key"}, FIND)->data, !hsearch((ENTRY){"other"}, FIND));
}
