/* Keeps the shadow, and judges the accesses whose shadow was not all zero. */
#include "check/check.h"
#include <sys/mman.h>

enum { WORTH_RETURNING = 1 << 20 };
/* Unchecked code may happen to write the filler: a run this long among its other bytes, or this many at either end. */
enum { LONGEST_CHANCE_RUN = 16, CHANCE_MARGIN = 2 };

void __check_mark(const void *start, size_t size, int state)
{
    unsigned char *shadow = shadow_of(start);
    if (state == USABLE && size >= WORTH_RETURNING) {
        size_t before = -(size_t)shadow % PAGE_BYTES, pages = (size - before) & -(size_t)PAGE_BYTES;
        memset(shadow, USABLE, before);
        sys(SYS_madvise, shadow + before, pages, MADV_DONTNEED);
        shadow += before + pages;
        size -= before + pages;
    }
    memset(shadow, state, size);
}

void __check_uninitialized(void *start, size_t size)
{
    memset(start, FILLER, size);
    memset(shadow_of(start), UNINITIALIZED, size);
}

void __check_initialized(void *start, size_t size)
{
    __check_mark(start, size, USABLE);
}

/* How many bytes come before the first whose shadow has any of these bits. */
static inline size_t span_without(const void *start, size_t size, unsigned char bits)
{
    const unsigned char *shadow = shadow_of(start);
    size_t done = 0;
    while (size - done >= 8 && !(*(const unsigned long *)(shadow + done) & bits * EACH_BYTE))
        done += 8;
    while (done < size && !(shadow[done] & bits))
        done++;
    return done;
}

void __check_allowed(const void *start, size_t size, enum access access)
{
    size_t allowed = span_without(start, size, FORBIDDEN);
    if (allowed < size)
        __check_bad_access(start, size, (const char *)start + allowed, access);
}

/* Follows bytes that are marked uninitialized for as long as they show signs of writing. Returns the last sign. */
static const unsigned char *last_sign(const unsigned char *from, int step)
{
    const unsigned char *sign = NULL;
    for (int quiet = 0; *shadow_of(from) == UNINITIALIZED && quiet <= LONGEST_CHANCE_RUN; from += step) {
        quiet = *from == FILLER ? quiet + 1 : 0;
        if (!quiet)
            sign = from;
    }
    return sign;
}

/* Marks what unchecked code has written around a byte. */
static void notice_writes(const unsigned char *byte)
{
    const unsigned char *first = last_sign(byte, -1), *last = last_sign(byte, 1);
    if (!first && !last)
        return;
    first = first ? first : last_sign(last, -1);
    last = last ? last : last_sign(first, 1);
    for (int margin = 0; margin < CHANCE_MARGIN; margin++) {
        first -= *shadow_of(first - 1) == UNINITIALIZED;
        last += *shadow_of(last + 1) == UNINITIALIZED;
    }
    __check_mark(first, last + 1 - first, USABLE);
}

/* How many bytes come before the first that has no value, or is forbidden. */
static size_t span_with_value(const void *start, size_t size)
{
    const unsigned char *next = start, *end = next + size;
    while ((next += span_without(next, end - next, 0xff)) < end) {
        if (*shadow_of(next) == UNINITIALIZED)
            notice_writes(next);
        if (*shadow_of(next) != USABLE)
            break;
    }
    return next - (const unsigned char *)start;
}

bool __check_is_set(const void *start, size_t size)
{
    return span_with_value(start, size) == size;
}

void __check_has_value(const void *start, size_t size, enum access access)
{
    size_t good = span_with_value(start, size);
    if (good == size)
        return;
    __check_allowed(start, access == READING_STRING ? good + 1 : size, access);
    __check_trust(__check_doubt_about(start, size));
    __check_no_value(start, (const char *)start + good, access);
}

void __check_copy_shadow(void *target, const void *source, size_t size)
{
    if (span_without(source, size, 0xff) < size)
        memmove(shadow_of(target), shadow_of(source), size);
    else
        __check_mark(target, size, USABLE);
}

/* Checked code calls the rest. */

void __check_read(const void *start, size_t size)
{
    __check_has_value(start, size, READING);
}

/* A read that only copies. */
void __check_touch(const void *start, size_t size)
{
    __check_allowed(start, size, READING);
}

void __check_write(void *start, size_t size)
{
    unsigned char *shadow = shadow_of(start);
    if (size == 8 && *(unsigned long *)shadow == UNINITIALIZED * EACH_BYTE) {
        *(unsigned long *)shadow = USABLE;
    } else if (size == 4 && *(unsigned *)shadow == (unsigned)(UNINITIALIZED * EACH_BYTE)) {
        *(unsigned *)shadow = USABLE;
    } else if (size == 1 && *shadow == UNINITIALIZED) {
        *shadow = USABLE;
    } else {
        __check_allowed(start, size, WRITING);
        __check_mark(start, size, USABLE);
    }
}

void __check_assign(void *target, const void *source, size_t size, const struct site *source_site)
{
    if (span_without(source, size, 0xff) == size) {
        __check_write(target, size);
        return;
    }
    const struct site *target_site = __check_frame->site;
    __check_frame->site = source_site;
    __check_allowed(source, size, READING);
    __check_frame->site = target_site;
    __check_allowed(target, size, WRITING);
    if (size == 1) /* a single byte takes no signs of writing along */
        __check_is_set(source, 1);
    memmove(shadow_of(target), shadow_of(source), size);
}
