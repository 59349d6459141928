/* Atomic operations on objects of a size that no instruction handles, under one lock. The compiler knows the real
 * names as builtins, so they are given in assembler labels. */
#include "internal/libc.h"
#include <string.h>

void load(size_t size, const void *object, void *result, int order) __asm__("__atomic_load");
void store(size_t size, void *object, const void *value, int order) __asm__("__atomic_store");
void exchange(size_t size, void *object, const void *value, void *old, int order) __asm__("__atomic_exchange");
bool compare_exchange(size_t size, void *object, void *expected, const void *desired, int success, int failure)
    __asm__("__atomic_compare_exchange");

static int atomics_lock;

void store(size_t size, void *object, const void *value, int order)
{
    lock(&atomics_lock);
    memcpy(object, value, size);
    unlock(&atomics_lock);
}

void load(size_t size, const void *object, void *result, int order)
{
    store(size, result, object, order);
}

void exchange(size_t size, void *object, const void *value, void *old, int order)
{
    lock(&atomics_lock);
    for (size_t i = 0; i < size; i++) {
        char byte = ((const char *)value)[i]; /* `value` and `old` may be the same */
        ((char *)old)[i] = ((char *)object)[i];
        ((char *)object)[i] = byte;
    }
    unlock(&atomics_lock);
}

bool compare_exchange(size_t size, void *object, void *expected, const void *desired, int success, int failure)
{
    lock(&atomics_lock);
    bool matches = memcmp(object, expected, size) == 0;
    memcpy(matches ? object : expected, matches ? desired : object, size);
    unlock(&atomics_lock);
    return matches;
}
