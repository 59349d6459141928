/* malloc and its family. A small chunk that is freed goes onto a stack for its size, and the next request of that
 * size takes it back: a dozen instructions each way. To the heap such chunks are still in use; they are handed back,
 * and joined, only when it would otherwise have to grow. */
#include "malloc/heap.h"
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>

/* A program built with --check gets these from check/heap.c instead. */
#pragma weak malloc
#pragma weak calloc
#pragma weak realloc
#pragma weak memalign
#pragma weak free
#pragma weak malloc_usable_size

#define LARGEST_REQUEST ((size_t)PTRDIFF_MAX / 2)

static struct chunk *recent[SMALL_LIMIT / 16];

/* A chunk on one of those stacks carries this in its `previous` field, so that freeing it again is noticed. */
#define RECENTLY_FREED ((struct chunk *)recent)

static inline size_t chunk_size_for(size_t request)
{
    size_t size = (request + HEAD_BYTES + 15) & ~(size_t)15;
    return size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size;
}

static inline struct chunk *chunk_of(void *block)
{
    return chunk_at(block, -HEAD_BYTES);
}

static inline void *block_of(struct chunk *chunk)
{
    return (char *)chunk + HEAD_BYTES;
}

static inline struct chunk *pop_recent(size_t size)
{
    struct chunk *chunk = recent[size / 16];
    if (chunk) {
        recent[size / 16] = chunk->next;
        chunk->previous = NULL;
    }
    return chunk;
}

static inline void push_recent(struct chunk *chunk, size_t size)
{
    chunk->next = recent[size / 16];
    chunk->previous = RECENTLY_FREED;
    recent[size / 16] = chunk;
}

static NOINLINE struct chunk *make_room(size_t size)
{
    struct chunk *chunk;
    for (size_t small = SMALLEST_CHUNK; small < SMALL_LIMIT; small += 16)
        while ((chunk = pop_recent(small)))
            __heap_release(chunk);
    chunk = __heap_take(size);
    return chunk ? chunk : __heap_grow(size);
}

static void *out_of_memory(void)
{
    errno = ENOMEM;
    return NULL;
}

static NOINLINE void *allocate(size_t request)
{
    if (request > LARGEST_REQUEST)
        return out_of_memory();
    size_t size = chunk_size_for(request);
    lock(&__heap_lock);
    struct chunk *chunk = size < SMALL_LIMIT ? pop_recent(size) : NULL;
    if (!chunk && !(chunk = __heap_take(size)))
        chunk = make_room(size);
    unlock(&__heap_lock);
    return chunk ? block_of(chunk) : out_of_memory();
}

void *malloc(size_t request)
{
    if (likely(request <= SMALL_LIMIT - 16 - HEAD_BYTES && !__threaded)) {
        struct chunk *chunk = pop_recent(chunk_size_for(request));
        if (likely(chunk))
            return block_of(chunk);
    }
    return allocate(request);
}

static bool is_recent(struct chunk *chunk)
{
    if (size_of(chunk) >= SMALL_LIMIT || chunk->previous != RECENTLY_FREED)
        return false;
    struct chunk *other = recent[size_of(chunk) / 16];
    while (other && other != chunk)
        other = other->next;
    return other;
}

static NOINLINE void release(struct chunk *chunk)
{
    lock(&__heap_lock);
    if (!__heap_owns(chunk) || is_recent(chunk))
        __fatal("free(): this block was already freed, did not come from malloc, or was overwritten");
    if (size_of(chunk) < SMALL_LIMIT && !(chunk->head & IS_MAPPED))
        push_recent(chunk, size_of(chunk));
    else
        __heap_release(chunk);
    unlock(&__heap_lock);
}

void free(void *block)
{
    if (!block)
        return;
    struct chunk *chunk = chunk_of(block);
    size_t head = chunk->head;
    bool small_and_in_use = (head & ~(size_t)(SMALL_LIMIT - 16 + FOLLOWS_FREE)) == 0;
    if (likely(small_and_in_use && head >= SMALLEST_CHUNK && chunk->previous != RECENTLY_FREED && !__threaded))
        push_recent(chunk, head);
    else
        release(chunk);
}

void *calloc(size_t count, size_t size)
{
    if ((count | size) >> 31 && size && count > LARGEST_REQUEST / size)
        return out_of_memory();
    size_t bytes = count * size;
    if (bytes < SMALL_LIMIT) {
        void *block = malloc(bytes);
        return block ? memset(block, 0, bytes) : NULL;
    }
    void *block = allocate(bytes);
    return block && !(chunk_of(block)->head & IS_MAPPED) ? memset(block, 0, bytes) : block;
}

size_t malloc_usable_size(void *block)
{
    return block ? size_of(chunk_of(block)) - HEAD_BYTES : 0;
}

static NOINLINE struct chunk *resize_in_place(struct chunk *chunk, size_t size)
{
    lock(&__heap_lock);
    if (!__heap_owns(chunk) || is_recent(chunk))
        __fatal("realloc(): this block was already freed, did not come from malloc, or was overwritten");
    chunk = __heap_resize(chunk, size);
    unlock(&__heap_lock);
    return chunk;
}

void *realloc(void *block, size_t request)
{
    if (!block)
        return malloc(request);
    if (request == 0) {
        free(block);
        return NULL;
    }
    if (request > LARGEST_REQUEST)
        return out_of_memory();
    struct chunk *chunk = chunk_of(block);
    size_t old_size = size_of(chunk), size = chunk_size_for(request);
    if (old_size - size < SMALLEST_CHUNK)
        return block;
    /* For small blocks, a copy between the stacks is quicker than asking the heap. */
    if ((size >= SMALL_LIMIT || size < old_size) && (chunk = resize_in_place(chunk, size)))
        return block_of(chunk);
    void *moved = malloc(request);
    if (moved) {
        memcpy(moved, block, smaller(old_size - HEAD_BYTES, request));
        free(block);
    }
    return moved;
}

void *memalign(size_t alignment, size_t request)
{
    if (alignment <= 16)
        return malloc(request);
    if (alignment > LARGEST_REQUEST / 2 || request > LARGEST_REQUEST / 2)
        return out_of_memory();
    alignment = 2UL << (63 - __builtin_clzl(alignment - 1)); /* up to a power of two */
    char *block = allocate(request + alignment + 2 * SMALLEST_CHUNK);
    if (!block)
        return NULL;
    char *aligned = (char *)round_up((size_t)block + SMALLEST_CHUNK, alignment);
    lock(&__heap_lock);
    struct chunk *chunk = __heap_drop_front(chunk_of(block), aligned - block);
    __heap_resize(chunk, chunk_size_for(request)); /* shrinking moves nothing */
    unlock(&__heap_lock);
    return aligned;
}
