#include "show.h"

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS };

static int call_with_constant(unsigned char *code, int value, int protection)
{
    mprotect(code, PAGE, protection);
    memcpy(code, (unsigned char[]){0xb8, value, 0, 0, 0, 0xc3}, 6); /* mov $value, %eax; ret */
    mprotect(code, PAGE, protection | PROT_EXEC);
    return ((int (*)(void))code)();
}

int main(void)
{
    volatile char *area = mmap(NULL, 4 * PAGE, RW, PRIVATE, -1, 0);
    char *plain = (char *)area;
    area[0] = 1;
    area[3 * PAGE] = 4;
    SHOW(mprotect(plain + PAGE, PAGE, PROT_READ));
    SHOW(IN_CHILD(area[PAGE] = 1));
    SHOW(IN_CHILD(area[3 * PAGE]++));
    SHOW(area[3 * PAGE]);
    SHOW(munmap(plain + 2 * PAGE, PAGE));
    SHOW(IN_CHILD(area[2 * PAGE]));
    SHOW(mprotect(plain, 4 * PAGE, RW));
    SHOW(munmap(plain + 1, PAGE));
    SHOW(mmap(NULL, 0, RW, PRIVATE, -1, 0));
    SHOW(mmap(NULL, 1L << 50, RW, PRIVATE, -1, 0));
    SHOW(*(char *)mmap(plain + 3 * PAGE, PAGE, RW, PRIVATE | MAP_FIXED, -1, 0));
    SHOW(mremap(plain, PAGE, 5 * PAGE, 0));
    char *moved = mremap(plain, PAGE, 200 << 20, MREMAP_MAYMOVE);
    SHOW(moved[0] + moved[(200 << 20) - 1]);
    SHOW(madvise(moved, PAGE, MADV_DONTNEED) + moved[0]);

    volatile char *sparse = mmap(NULL, 1L << 40, RW, PRIVATE | MAP_NORESERVE, -1, 0);
    sparse[1L << 39] = 7;
    SHOW(sparse[1L << 39] + sparse[1L << 38]);

    volatile int *shared = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    SHOW(IN_CHILD(*shared = 9) + *shared);
    SHOW(munmap((void *)shared, PAGE));

    char byte = 0;
    int fd = open("mapped", O_RDWR | O_CREAT, 0600);
    volatile char *file = mmap(NULL, 2 * PAGE, RW, MAP_SHARED, fd, PAGE);
    SHOW(IN_CHILD(file[0]));
    ftruncate(fd, PAGE + 10);
    file[1] = 5;
    SHOW(pread(fd, &byte, 1, PAGE + 1) + byte);
    SHOW(pwrite(fd, "\6", 1, PAGE + 2) + file[2]);
    SHOW(IN_CHILD(file[PAGE]));
    char *copy = mmap(NULL, PAGE, RW, MAP_PRIVATE, fd, PAGE);
    SHOW(copy[1]++ + file[1]);
    ftruncate(fd, 0);
    SHOW(IN_CHILD(file[1]));

    unsigned char *code = mmap(NULL, PAGE, RW, PRIVATE, -1, 0);
    SHOW(IN_CHILD(((int (*)(void))code)()));
    SHOW(call_with_constant(code, 1, RW));
    SHOW(call_with_constant(code, 2, RW));
    SHOW(call_with_constant(code, 3, RW | PROT_EXEC));
    pwrite(fd, "\4", 1, 0);
    SHOW(pread(fd, code + 1, 1, 0) + ((int (*)(void))code)());
}
