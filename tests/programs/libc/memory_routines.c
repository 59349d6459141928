/* The assembly string routines against plain loops: every short length and alignment, and right up to a page that
 * cannot be read. */
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

static unsigned char area[1024], pattern[1024];
static const int lengths[] = {0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 96, 127, 128, 129, 193, 300};

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

static void check_area(int to, int length, int from, int byte)
{
    for (int i = to - 17; i < to + length + 17; i++)
        assert(area[i] == (i < to || i >= to + length ? pattern[i] : from ? pattern[from + i - to] : byte));
}

static void move_and_set(int length)
{
    for (int distance = -70; distance <= 70; distance += distance < -2 || distance > 1 ? 17 : 1) {
        int to = 340 + distance % 16;
        memcpy(area, pattern, sizeof area);
        assert(memmove(area + to, area + to + distance, length) == area + to);
        check_area(to, length, to + distance, 0);
        assert(memset(area + to, 0x1a5, length) == area + to);
        check_area(to, length, 0, 0xa5);
    }
}

static void search_and_compare(char *a, char *b, int length)
{
    memset(a, 'x', length);
    memset(b, 'x', length);
    a[length] = b[length] = 0;
    assert(strlen(a) == (size_t)length && strchr(a, 0) == a + length && !strchr(a, 'y'));
    assert(!memchr(a, 0, length) && memchr(a, 0, -1) == a + length);
    assert(strcmp(a, b) == 0 && memcmp(a, b, length + 1) == 0);
    for (int at = 0; at < length; at += 1 + at / 8) {
        a[at] = '\xe9';
        assert(strchr(a, 0xe9) == a + at && memchr(a, 0xe9, length) == a + at && !memchr(a, 0xe9, at));
        assert(sign(strcmp(a, b)) == 1 && sign(strcmp(b, a)) == -1);
        assert(sign(memcmp(a, b, length)) == 1 && sign(memcmp(b, a, at + 1)) == -1 && memcmp(a, b, at) == 0);
        assert(sign(strncmp(a, b, at + 1)) == 1 && strncmp(a, b, at) == 0 && sign(strncmp(b, a, 999)) == -1);
        assert(strrchr(a, 0xe9) == a + at && strrchr(b, 'x') == b + length - 1 && !strrchr(b, 0xe9));
        a[at] = 'x';
    }
}

int main(void)
{
    char *pages = mmap(NULL, 4 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(mprotect(pages + PAGE, PAGE, PROT_NONE) == 0 && mprotect(pages + 3 * PAGE, PAGE, PROT_NONE) == 0);
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = i * 7 + i / 256;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        int length = lengths[i];
        move_and_set(length);
        for (int slack = 1; slack <= 18; slack++)
            search_and_compare(pages + PAGE - length - slack, pages + 3 * PAGE - length - 1 - slack % 3 * 13, length);
    }
    puts("ok");
}
