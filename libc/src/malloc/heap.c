/* Free chunks wait in bins by size, with a bitmap of the bins that are not empty. One chunk, the spare, is held
 * apart: small requests are cut from its front, which is quick and keeps successive allocations side by side.
 *
 * The heap grows by moving the program break and never shrinks. A large request that the heap cannot meet gets a
 * mapping of its own instead, which is returned when it is freed. Freeing one raises the limit of "large" above its
 * size, so a program that keeps allocating and freeing such blocks soon stops making system calls. */
#include "malloc/heap.h"
#include "internal/syscall.h"
#include <sys/mman.h>

enum { SMALL_BINS = SMALL_LIMIT / 16, BIN_COUNT = 128, FITS_TO_TRY = 16 };
enum { LEAST_GROWTH = 128 << 10, MOST_GROWTH = 16 << 20, HIGHEST_MAPPING_LIMIT = 64 << 20 };

int __heap_lock;
static struct chunk *bins[BIN_COUNT];
static unsigned long occupied[BIN_COUNT / 64];
static struct chunk *spare;
static char *heap_end, *lowest = (char *)-1, *highest;
static size_t heap_size, mapping_limit = 256 << 10;

/* One bin for each small size, then four for each power of two. */
static size_t bin_for(size_t size)
{
    if (size < SMALL_LIMIT)
        return size / 16;
    size_t magnitude = 63 - __builtin_clzl(size);
    return smaller(SMALL_BINS + (magnitude - 10) * 4 + (size >> (magnitude - 2) & 3), BIN_COUNT - 1);
}

static void add_to_bin(struct chunk *chunk, size_t size)
{
    size_t bin = bin_for(size);
    struct chunk *following = chunk_at(chunk, size);
    chunk->head = size | IS_FREE;
    ((size_t *)following)[-1] = size;
    following->head |= FOLLOWS_FREE;
    chunk->previous = NULL;
    chunk->next = bins[bin];
    if (chunk->next)
        chunk->next->previous = chunk;
    bins[bin] = chunk;
    occupied[bin / 64] |= 1UL << bin % 64;
}

static void remove_from_bin(struct chunk *chunk)
{
    size_t size = size_of(chunk);
    if (chunk->next)
        chunk->next->previous = chunk->previous;
    if (chunk->previous) {
        chunk->previous->next = chunk->next;
    } else {
        size_t bin = bin_for(size);
        bins[bin] = chunk->next;
        if (!chunk->next)
            occupied[bin / 64] &= ~(1UL << bin % 64);
    }
    chunk->head = size;
    chunk_at(chunk, size)->head &= ~(size_t)FOLLOWS_FREE;
}

static void join_and_bin(struct chunk *chunk)
{
    size_t size = size_of(chunk);
    struct chunk *following = chunk_at(chunk, size);
    if (following->head & IS_FREE) {
        remove_from_bin(following);
        size += size_of(following);
    }
    if (chunk->head & FOLLOWS_FREE) {
        chunk->head |= IS_FREE; /* this stale head shows a second free for what it is */
        chunk = chunk_at(chunk, -((size_t *)chunk)[-1]);
        remove_from_bin(chunk);
        size += size_of(chunk);
    }
    add_to_bin(chunk, size);
}

/* Cuts a chunk down to size. Returns the remainder, as a chunk in use, unless that would be too small. */
static struct chunk *split(struct chunk *chunk, size_t size)
{
    size_t extra = size_of(chunk) - size;
    if (extra < SMALLEST_CHUNK)
        return NULL;
    struct chunk *rest = chunk_at(chunk, size);
    chunk->head -= extra;
    rest->head = extra;
    return rest;
}

static struct chunk *trimmed(struct chunk *chunk, size_t size)
{
    struct chunk *rest = split(chunk, size);
    if (rest)
        join_and_bin(rest);
    return chunk;
}

static void give_up_spare(void)
{
    if (spare)
        join_and_bin(spare);
    spare = NULL;
}

static struct chunk *find_fit(size_t size)
{
    size_t bin = bin_for(size), tries = bin == BIN_COUNT - 1 ? (size_t)-1 : FITS_TO_TRY;
    for (struct chunk *chunk = bins[bin]; chunk && tries--; chunk = chunk->next)
        if (size_of(chunk) >= size)
            return chunk;
    for (bin++; bin < BIN_COUNT; bin = (bin | 63) + 1) {
        unsigned long larger = occupied[bin / 64] >> bin % 64;
        if (larger)
            return bins[bin + __builtin_ctzl(larger)];
    }
    return NULL;
}

static struct chunk *take_from_bins(size_t size)
{
    struct chunk *chunk = size < SMALL_LIMIT ? bins[size / 16] : find_fit(size);
    if (chunk) {
        remove_from_bin(chunk);
        return trimmed(chunk, size);
    }
    if (!spare || size_of(spare) < size) {
        give_up_spare();
        if (!(spare = find_fit(size)))
            return NULL;
        remove_from_bin(spare);
    }
    chunk = spare;
    spare = split(chunk, size);
    return chunk;
}

struct chunk *__heap_take(size_t size)
{
    struct chunk *chunk = spare;
    if (size >= SMALL_LIMIT || bins[size / 16] || !chunk || size_of(chunk) < size)
        return take_from_bins(size);
    spare = split(chunk, size);
    return chunk;
}

static char *map_pages(size_t bytes)
{
    long address = sys(SYS_mmap, 0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return is_error(address) ? NULL : (char *)address;
}

static char *move_break(size_t bytes)
{
    size_t start = round_up(sys(SYS_brk, 0), 16);
    return (size_t)sys(SYS_brk, start + bytes) == start + bytes ? (char *)start : NULL;
}

/* Each stretch of heap ends in a head of size zero, which stops joining. If the new memory follows on directly,
 * that head becomes the new chunk's. */
static bool extend(size_t bytes)
{
    char *start = move_break(bytes);
    if (!start && !(start = map_pages(bytes)))
        return false;
    struct chunk *chunk;
    if (start == heap_end) {
        chunk = chunk_at(start, -HEAD_BYTES);
        chunk->head += bytes;
    } else {
        chunk = chunk_at(start, HEAD_BYTES);
        chunk->head = bytes - 2 * HEAD_BYTES;
    }
    heap_end = start + bytes;
    heap_size += bytes;
    lowest = start < lowest ? start : lowest;
    highest = heap_end > highest ? heap_end : highest;
    chunk_at(heap_end, -HEAD_BYTES)->head = 0;
    join_and_bin(chunk);
    return true;
}

/* The word before a mapped chunk says how far into the mapping the chunk starts. Its last 8 bytes are not used. */
static size_t offset_in_mapping(struct chunk *chunk)
{
    return ((size_t *)chunk)[-1];
}

static struct chunk *place_in_mapping(char *mapping, size_t bytes, size_t offset)
{
    struct chunk *chunk = chunk_at(mapping, offset);
    ((size_t *)chunk)[-1] = offset;
    chunk->head = (bytes - offset - HEAD_BYTES) | IS_MAPPED;
    return chunk;
}

static size_t mapping_size(size_t offset, size_t size)
{
    return round_up(offset + size + HEAD_BYTES, PAGE_BYTES);
}

struct chunk *__heap_grow(size_t size)
{
    size_t needed = mapping_size(HEAD_BYTES, size);
    if (size >= mapping_limit) {
        char *mapping = map_pages(needed);
        if (mapping)
            return place_in_mapping(mapping, needed, HEAD_BYTES);
    }
    size_t ample = needed + round_up(smaller(LEAST_GROWTH + heap_size / 8, MOST_GROWTH), PAGE_BYTES);
    return extend(ample) || extend(needed) ? take_from_bins(size) : NULL;
}

void __heap_release(struct chunk *chunk)
{
    if (!(chunk->head & IS_MAPPED)) {
        join_and_bin(chunk);
        return;
    }
    size_t offset = offset_in_mapping(chunk), bytes = mapping_size(offset, size_of(chunk));
    if (bytes > mapping_limit && bytes <= HIGHEST_MAPPING_LIMIT)
        mapping_limit = bytes;
    sys(SYS_munmap, (char *)chunk - offset, bytes);
}

static struct chunk *remap(struct chunk *chunk, size_t size)
{
    size_t offset = offset_in_mapping(chunk);
    size_t old_bytes = mapping_size(offset, size_of(chunk)), bytes = mapping_size(offset, size);
    if (bytes == old_bytes)
        return chunk;
    long mapping = sys(SYS_mremap, (char *)chunk - offset, old_bytes, bytes, MREMAP_MAYMOVE);
    return is_error(mapping) ? NULL : place_in_mapping((char *)mapping, bytes, offset);
}

struct chunk *__heap_resize(struct chunk *chunk, size_t size)
{
    if (chunk->head & IS_MAPPED)
        return remap(chunk, size);
    if (size > size_of(chunk)) {
        struct chunk *following = chunk_at(chunk, size_of(chunk));
        if (following == spare)
            give_up_spare();
        if (!(following->head & IS_FREE) || size_of(chunk) + size_of(following) < size)
            return NULL;
        remove_from_bin(following);
        chunk->head += size_of(following);
    }
    return trimmed(chunk, size);
}

struct chunk *__heap_drop_front(struct chunk *chunk, size_t bytes)
{
    if (chunk->head & IS_MAPPED) {
        size_t offset = offset_in_mapping(chunk);
        return place_in_mapping((char *)chunk - offset, mapping_size(offset, size_of(chunk)), offset + bytes);
    }
    struct chunk *rest = split(chunk, bytes);
    join_and_bin(chunk);
    return rest;
}

bool __heap_owns(struct chunk *chunk)
{
    size_t address = (size_t)chunk, size = size_of(chunk);
    if (address % 16 != HEAD_BYTES || size < SMALLEST_CHUNK || chunk->head & IS_FREE)
        return false;
    if (chunk->head & IS_MAPPED)
        return ((address - offset_in_mapping(chunk)) | (address + size + HEAD_BYTES)) % PAGE_BYTES == 0;
    return (char *)chunk >= lowest && (char *)chunk < highest && size < (size_t)highest - address;
}
