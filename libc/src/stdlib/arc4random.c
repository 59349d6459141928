/* Random numbers fit for secrets. They come straight from the kernel, so there is no state for fork to copy. */
#include "internal/syscall.h"
#include <errno.h>
#include <stdlib.h>

void arc4random_buf(void *buffer, size_t size)
{
    for (size_t filled = 0; filled < size;) {
        long count = sys(SYS_getrandom, (char *)buffer + filled, size - filled, 0);
        if (count > 0)
            filled += count;
        else if (count != -EINTR)
            abort();
    }
}

unsigned arc4random(void)
{
    unsigned value;
    arc4random_buf(&value, sizeof value);
    return value;
}

unsigned arc4random_uniform(unsigned limit)
{
    if (limit < 2)
        return 0;
    unsigned surplus = -limit % limit; /* so many values would make the low results likelier */
    unsigned value;
    do
        value = arc4random();
    while (value < surplus);
    return value % limit;
}
