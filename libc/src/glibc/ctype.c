/* The tables that glibc's ctype.h macros index, for objects compiled with its headers. */
#include "internal/libc.h"
#include <ctype.h>

enum { LOWEST = -128, ENTRIES = 384 };

const unsigned short **__ctype_b_loc(void)
{
    static const unsigned short *table = __ctype_classes - LOWEST;
    return &table;
}

struct mapping {
    const int *table;
    int entries[ENTRIES];
};

/* Threads that race to fill a table store the same values. */
static const int *const *filled(struct mapping *mapping, int (*convert)(int))
{
    if (!mapping->table) {
        for (int i = 0; i < ENTRIES; i++)
            mapping->entries[i] = convert(i + LOWEST);
        __atomic_store_n(&mapping->table, mapping->entries - LOWEST, __ATOMIC_RELEASE);
    }
    return &mapping->table;
}

static struct mapping to_lower, to_upper;

const int *const *__ctype_tolower_loc(void)
{
    return filled(&to_lower, tolower);
}

const int *const *__ctype_toupper_loc(void)
{
    return filled(&to_upper, toupper);
}
