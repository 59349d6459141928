/* malloc and its family for checked programs, over the same heap. These definitions displace the weak, plain ones.
 *
 *     | struct block | the program's bytes | gap |
 *
 * A freed block waits in a queue before its memory is used again, so that a pointer to it is caught. */
#include "check/check.h"
#include "malloc/heap.h"
#include <errno.h>
#include <malloc.h>
#include <stdint.h>

enum { SMALLEST_GAP = 32, LARGEST_GAP = 2048, QUEUE_BYTES = 16 << 20, TRACE_BUCKETS = 4096, NEARBY = 1 << 20 };
/* Filling a larger block would take memory that the program may never touch, so it counts as initialized. */
enum { LARGEST_FILLED = 64 << 20 };

struct block __check_live_blocks = {&__check_live_blocks, &__check_live_blocks};
static struct block freed_blocks = {&freed_blocks, &freed_blocks}; /* oldest first */
static size_t queued_bytes;

static void add_to(struct block *ring, struct block *block)
{
    block->next = ring;
    block->previous = ring->previous;
    ring->previous = ring->previous->next = block;
}

static void take_out(struct block *block)
{
    block->previous->next = block->next;
    block->next->previous = block->previous;
}

static struct trace *current_trace(void)
{
    static struct trace *buckets[TRACE_BUCKETS];
    struct trace now = {0};
    size_t hash = 0, depth = 0;
    for (const struct frame *frame = __check_frame; frame->caller && depth < TRACE_DEPTH; frame = frame->caller) {
        now.sites[depth++] = frame->site;
        hash = hash * 31 + (size_t)frame->site / 4;
    }
    struct trace **link = &buckets[hash % TRACE_BUCKETS];
    while (*link && memcmp((*link)->sites, now.sites, sizeof now.sites) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = __check_reserve(sizeof now);
        **link = now;
    }
    return *link;
}

static void give_back(struct block *block)
{
    struct chunk *chunk = block->chunk;
    __check_mark(chunk, size_of(chunk), chunk->head & IS_MAPPED ? USABLE : HEAP_GAP);
    __heap_release(chunk);
}

static void shorten_queue(size_t limit)
{
    while (queued_bytes > limit) {
        struct block *oldest = freed_blocks.next;
        take_out(oldest);
        queued_bytes -= size_of(oldest->chunk);
        give_back(oldest);
    }
}

static struct chunk *take_chunk(size_t size)
{
    struct chunk *chunk = __heap_take(size);
    if (!chunk) {
        char *old_end = (char *)sys(SYS_brk, 0);
        chunk = __heap_grow(size);
        __check_mark(old_end, (char *)sys(SYS_brk, 0) - old_end, HEAP_GAP);
    }
    if (chunk || !queued_bytes)
        return chunk;
    shorten_queue(0);
    return take_chunk(size);
}

/* The new block's shadow says that it is usable. */
static char *allocate(size_t alignment, size_t size)
{
    struct chunk *chunk = NULL;
    char *start = NULL;
    lock(&__heap_lock);
    if (size <= PTRDIFF_MAX / 4 && alignment <= PTRDIFF_MAX / 4) {
        size_t gap = smaller(SMALLEST_GAP + size / 4, LARGEST_GAP);
        chunk = take_chunk(round_up(HEAD_BYTES + sizeof(struct block) + alignment - 16 + size + gap, 16));
    }
    if (chunk) {
        start = (char *)round_up((size_t)chunk + HEAD_BYTES + sizeof(struct block), alignment);
        struct block *block = (struct block *)start - 1;
        *block = (struct block){.allocated = current_trace(), .chunk = chunk, .size = size};
        add_to(&__check_live_blocks, block);
        __check_mark(chunk, (char *)block - (char *)chunk, HEAP_GAP);
        __check_mark(block, sizeof *block, HEAP_HEAD);
        __check_mark(start, size, USABLE);
        __check_mark(start + size, (char *)chunk + size_of(chunk) - (start + size), HEAP_GAP);
    } else {
        errno = ENOMEM;
    }
    unlock(&__heap_lock);
    return start;
}

void *memalign(size_t alignment, size_t size)
{
    alignment = alignment <= 16 ? 16 : 2UL << (63 - __builtin_clzl(smaller(alignment, PTRDIFF_MAX) - 1));
    char *start = allocate(alignment, size);
    if (start && size <= LARGEST_FILLED)
        __check_uninitialized(start, size);
    return start;
}

void *malloc(size_t size)
{
    return memalign(16, size);
}

void *calloc(size_t count, size_t size)
{
    char *start = allocate(16, size && count > SIZE_MAX / size ? SIZE_MAX : count * size);
    if (start && !(((struct block *)start - 1)->chunk->head & IS_MAPPED))
        memset(start, 0, count * size);
    return start;
}

static struct block *live_block(char *start, const char *function)
{
    bool is_block = (size_t)start % 16 == 0 && *shadow_of(start - 1) == HEAP_HEAD && *shadow_of(start) != HEAP_HEAD;
    if (!is_block || ((struct block *)start - 1)->freed)
        __check_bad_free(start, function);
    return (struct block *)start - 1;
}

void free(void *start)
{
    if (!start)
        return;
    struct block *block = live_block(start, "free");
    lock(&__heap_lock);
    take_out(block);
    if (block->size > LARGEST_FILLED) {
        give_back(block);
    } else {
        block->freed = current_trace();
        __check_mark(start, block->size, FREED);
        shorten_queue(smaller(QUEUE_BYTES, __check_memory_limit / 16));
        add_to(&freed_blocks, block);
        queued_bytes += size_of(block->chunk);
    }
    unlock(&__heap_lock);
}

/* The block always moves, so that a pointer kept across the call is always caught. */
void *realloc(void *start, size_t size)
{
    if (!start)
        return malloc(size);
    size_t kept = smaller(live_block(start, "realloc")->size, size);
    void *moved = size ? malloc(size) : NULL;
    if (moved) {
        memcpy(moved, start, kept);
        __check_copy_shadow(moved, start, kept);
    }
    if (moved || !size)
        free(start);
    return moved;
}

size_t malloc_usable_size(void *start)
{
    return start ? live_block(start, "malloc_usable_size")->size : 0;
}

/* Programs run off the end of a block far more often than off its start. */
static size_t distance(const char *address, const struct block *block)
{
    const char *start = (const char *)(block + 1);
    if (address < start)
        return 4 * smaller(start - address, NEARBY);
    return address < start + block->size ? 0 : address - (start + block->size) + 1;
}

struct object __check_find_block(const char *address)
{
    struct object nearest = {NO_OBJECT};
    size_t least = NEARBY;
    const struct block *rings[] = {&__check_live_blocks, &freed_blocks};
    for (size_t ring = 0; ring < COUNT_OF(rings); ring++) {
        /* Unchecked code may have run over a head, and what lies beyond it cannot be trusted. */
        for (const struct block *block = rings[ring]->next, *before = rings[ring];
             block != rings[ring] && block->previous == before; before = block, block = block->next) {
            if (distance(address, block) < least) {
                least = distance(address, block);
                nearest = (struct object){ON_HEAP, (const char *)(block + 1), block->size, NULL, block};
            }
        }
    }
    return nearest;
}
