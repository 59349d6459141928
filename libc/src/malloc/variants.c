/* The allocation functions that are other spellings of memalign and realloc. */
#include "internal/libc.h"
#include <errno.h>
#include <malloc.h>

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

void *valloc(size_t size)
{
    return memalign(PAGE_BYTES, size);
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *block = memalign(alignment, size);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

void *reallocarray(void *block, size_t count, size_t size)
{
    bool overflows = size && count > (size_t)-1 / size;
    return realloc(block, overflows ? (size_t)-1 : count * size);
}
