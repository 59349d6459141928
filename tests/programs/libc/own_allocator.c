/* A program's own malloc also serves the library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Alignas(16) char pool[1 << 16];
static size_t used;

void *malloc(size_t size)
{
    void *block = pool + used;
    used += (size + 15) & -16;
    return block;
}

void free(void *block)
{
}

int main(void)
{
    char *copy = strdup("text");
    fclose(fopen("file", "w"));
    printf("%s %d\n", copy, copy == pool && used > 16);
}
