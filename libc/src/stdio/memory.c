/* Streams with no file behind them. */
#include "stdio/stream.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct memory {
    char *data;
    size_t position, length, capacity;
    bool appends, owns_data;
    char **published_data; /* for open_memstream, whose data grows */
    size_t *published_length;
};

static void publish(struct memory *memory)
{
    if (memory->published_data) {
        *memory->published_data = memory->data;
        *memory->published_length = smaller(memory->position, memory->length);
    }
}

static ssize_t read_memory(void *cookie, char *data, size_t size)
{
    struct memory *memory = cookie;
    size = memory->position < memory->length ? smaller(size, memory->length - memory->position) : 0;
    memcpy(data, memory->data + memory->position, size);
    memory->position += size;
    return size;
}

static bool grow(struct memory *memory, size_t needed)
{
    if (needed > memory->capacity) {
        size_t capacity = needed + memory->capacity;
        char *data = realloc(memory->data, capacity);
        if (!data)
            return false;
        memset(data + memory->capacity, 0, capacity - memory->capacity);
        memory->data = data;
        memory->capacity = capacity;
    }
    return true;
}

static ssize_t write_memory(void *cookie, const char *data, size_t size)
{
    struct memory *memory = cookie;
    if (memory->appends)
        memory->position = memory->length;
    if (memory->published_data && !grow(memory, memory->position + size + 1))
        return -1;
    if (!(size = smaller(size, memory->capacity - memory->position)))
        return __fail(ENOSPC);
    memcpy(memory->data + memory->position, data, size);
    memory->position += size;
    if (memory->position > memory->length) {
        memory->length = memory->position;
        if (memory->length < memory->capacity)
            memory->data[memory->length] = 0;
    }
    publish(memory);
    return size;
}

static int seek_memory(void *cookie, off_t *offset, int whence)
{
    struct memory *memory = cookie;
    off_t position = *offset + (whence == SEEK_CUR ? memory->position : whence == SEEK_END ? memory->length : 0);
    if (position < 0 || (!memory->published_data && (size_t)position > memory->capacity))
        return __fail(EINVAL);
    memory->position = *offset = position;
    publish(memory);
    return 0;
}

static int close_memory(void *cookie)
{
    struct memory *memory = cookie;
    if (memory->owns_data)
        free(memory->data);
    return 0;
}

static FILE *open_memory(int flags, struct memory memory)
{
    static const cookie_io_functions_t functions = {read_memory, write_memory, seek_memory, close_memory};
    FILE *stream = memory.data ? __new_stream(flags, &functions, sizeof memory) : NULL;
    if (stream) {
        *(struct memory *)stream->cookie = memory;
        publish(&memory);
    }
    return stream;
}

FILE *fmemopen(void *buffer, size_t size, const char *mode)
{
    int flags = __open_flags(mode);
    struct memory memory = {buffer ? buffer : calloc(1, size), .length = size, .capacity = size, .owns_data = !buffer};
    if (memory.data && *mode == 'a') {
        memory.appends = true;
        memory.position = memory.length = strnlen(memory.data, size);
    } else if (memory.data && *mode == 'w') {
        memory.length = 0;
        if (size && (flags & O_ACCMODE) == O_RDWR)
            memory.data[0] = 0;
    }
    FILE *stream = open_memory(flags, memory);
    if (!stream)
        close_memory(&memory);
    return stream;
}

FILE *open_memstream(char **data, size_t *length)
{
    struct memory memory = {calloc(1, 64), .capacity = 64, .published_data = data, .published_length = length};
    FILE *stream = open_memory(O_WRONLY, memory);
    if (!stream)
        free(memory.data);
    return stream;
}

/* What fopencookie puts in place of a function that is not given. */
static ssize_t read_nothing(void *cookie, char *data, size_t size)
{
    return 0;
}

static ssize_t discard(void *cookie, const char *data, size_t size)
{
    return size;
}

static int refuse_seek(void *cookie, off_t *offset, int whence)
{
    return __fail(ESPIPE);
}

static int close_nothing(void *cookie)
{
    return 0;
}

FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t given)
{
    FILE *stream = __new_stream(__open_flags(mode), NULL, sizeof given);
    if (!stream)
        return NULL;
    cookie_io_functions_t *functions = stream->cookie;
    functions->read = given.read ? given.read : read_nothing;
    functions->write = given.write ? given.write : discard;
    functions->seek = given.seek ? given.seek : refuse_seek;
    functions->close = given.close ? given.close : close_nothing;
    stream->functions = functions;
    stream->cookie = cookie;
    return stream;
}
