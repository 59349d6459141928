/* Results that were computed from memory without a value (see cc/check/accesses.py). A doubt is the site of the read.
 * Two small tables, in which a newer entry may displace an older, remember enough to name that read in a report. */
#include "check/check.h"

enum { TABLE_SIZE = 4093 };

static struct entry {
    const struct site *doubt;
    const void *address;
} reads[TABLE_SIZE], results[TABLE_SIZE]; /* by doubt, and by address */

static size_t count_filler(const unsigned char *start, size_t size)
{
    size_t count = 0;
    while (size--)
        count += start[size] == FILLER;
    return count;
}

/* Of a scalar that has no value. If it is all filler, it was never written, and any entry is an old one. */
const struct site *__check_doubt_about(const void *start, size_t size)
{
    const struct entry *result = &results[(size_t)start % TABLE_SIZE];
    return result->address == start && count_filler(start, size) < size ? result->doubt : NULL;
}

const struct site *__check_doubt(const void *start, size_t size)
{
    if (__check_is_set(start, size))
        return NULL;
    __check_allowed(start, size, READING);
    const struct site *doubt = __check_doubt_about(start, size);
    if (!doubt) {
        doubt = __check_frame->site;
        reads[(size_t)doubt % TABLE_SIZE] = (struct entry){doubt, start};
    }
    return doubt;
}

/* The result has been stored. Where filler has come through, the rest may be good: a word of a struct with padding. */
void __check_pass_doubt(unsigned char *start, size_t size, const struct site *doubt)
{
    int rest = count_filler(start, size) ? USABLE : DERIVED;
    for (size_t at = 0; at < size; at++)
        shadow_of(start)[at] = start[at] == FILLER ? UNINITIALIZED : rest;
    results[(size_t)start % TABLE_SIZE] = (struct entry){doubt, start};
}

void __check_trust(const struct site *doubt)
{
    const struct entry *read = &reads[(size_t)doubt % TABLE_SIZE];
    if (doubt)
        __check_doubt_was_right(doubt, read->doubt == doubt ? read->address : NULL);
}
