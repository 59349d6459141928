// memmem, strstr and the span functions against their plain definitions, at every length around a word's size.
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>

static unsigned seed = 1;

static void fill(char *text, int length)
{
    for (int i = 0; i < length; i++)
        text[i] = "ab\x01\x80"[(seed = seed * 1664525 + 1013904223) >> 30];
    text[length] = 0;
}

int main(void)
{
    int found = 0, wrong = 0;
    for (int round = 0; round < 400; round++) {
        char text[48], pattern[8], *expected = NULL;
        int size = round % 40, length = 1 + round / 40 % 4, inside = 0, outside = 0;
        fill(text, size);
        fill(pattern, length);
        for (int at = size - length; at >= 0; at--)
            expected = memcmp(text + at, pattern, length) ? expected : text + at;
        while (text[inside] && strchr(pattern, text[inside]))
            inside++;
        while (!strchr(pattern, text[outside]))
            outside++;
        found += expected != NULL;
        wrong += memmem(text, size, pattern, length) != expected || strstr(text, pattern) != expected;
        wrong += strspn(text, pattern) != inside || strcspn(text, pattern) != outside;
    }
    printf("%d found, %d wrong\n", found, wrong);
}
