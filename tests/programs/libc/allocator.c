/* Random allocation, resizing and freeing, with every block's ends and middle checked. */
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 500 };

static struct {
    unsigned char *data;
    size_t size;
} slots[SLOTS];

static size_t random_size(void)
{
    return 1 + rand() % (rand() % 200 == 0 ? 700000 : rand() % 8 == 0 ? 6000 : 200);
}

int main(void)
{
    for (int round = 0; round < 30000; round++) {
        int i = rand() % SLOTS, action = rand() % 5;
        unsigned char *data = slots[i].data, mark = i;
        size_t old_size = slots[i].size, size = random_size(), alignment = 16;
        assert(!data || (data[0] == mark && data[old_size / 2] == mark && data[old_size - 1] == mark));
        if (action == 0 && data) {
            data = realloc(data, size);
            assert(data[0] == mark && data[(size < old_size ? size : old_size) - 1] == mark);
        } else {
            free(data);
            alignment <<= action == 1 ? rand() % 10 : 0;
            data = action == 1 ? aligned_alloc(alignment, size) : action == 2 ? calloc(size, 1) : malloc(size);
            assert(action != 2 || (data[0] == 0 && data[size / 2] == 0 && data[size - 1] == 0));
        }
        assert((uintptr_t)data % alignment == 0 && malloc_usable_size(data) >= size);
        slots[i].data = memset(data, mark, size);
        slots[i].size = size;
    }
    volatile size_t huge = SIZE_MAX - 3;
    void *volatile block = malloc(huge);
    printf("%d %d", !block, errno == ENOMEM);
    block = calloc(huge / 2, 4);
    printf(" %d", !block);
    block = realloc(slots[0].data, huge / 8);
    printf(" %d\n", !block);
}
