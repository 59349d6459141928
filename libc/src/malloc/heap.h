/* The heap under malloc: a row of chunks, each of which starts with its size.
 *
 *     in use:  | head | the program's bytes ...           |
 *     free:    | head | next | previous | ...      | size |
 *
 * Sizes are multiples of 16, which leaves the head's low bits for flags. A free chunk repeats its size at its end,
 * where the following chunk finds it, so that free neighbours can always be joined. The caller holds __heap_lock. */
#ifndef MALLOC_HEAP_H
#define MALLOC_HEAP_H

#include "internal/libc.h"

struct chunk {
    size_t head;
    struct chunk *next, *previous;
};

enum { FOLLOWS_FREE = 1, IS_FREE = 2, IS_MAPPED = 4, FLAGS = 15 };
enum { HEAD_BYTES = sizeof(size_t), SMALLEST_CHUNK = 32, SMALL_LIMIT = 1024 };

static inline size_t size_of(const struct chunk *chunk)
{
    return chunk->head & ~(size_t)FLAGS;
}

static inline struct chunk *chunk_at(void *base, ptrdiff_t offset)
{
    return (struct chunk *)((char *)base + offset);
}

extern int __heap_lock;

/* A chunk of at least this size from memory that the heap already has, or NULL. */
struct chunk *__heap_take(size_t size);

/* The same from new memory. If the chunk IS_MAPPED, it is all zeros. */
struct chunk *__heap_grow(size_t size);

void __heap_release(struct chunk *);

/* Changes a chunk's size without copying it, or returns NULL. Only a mapped chunk may move. */
struct chunk *__heap_resize(struct chunk *, size_t size);

/* Gives back the first bytes of a chunk and returns the rest. */
struct chunk *__heap_drop_front(struct chunk *, size_t bytes);

/* Whether this looks like a chunk in use. */
bool __heap_owns(struct chunk *);

#endif
