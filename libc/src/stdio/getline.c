#include "stdio/stream.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(char **line, size_t *capacity, size_t needed)
{
    if (*line && *capacity >= needed)
        return true;
    size_t size = *line && *capacity ? 2 * *capacity : 120;
    size = size < needed ? needed : size;
    char *grown = realloc(*line, size);
    if (grown) {
        *line = grown;
        *capacity = size;
    }
    return grown;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream)
{
    if (!line || !capacity)
        return __fail(EINVAL);
    if (!reserve(line, capacity, 1))
        return -1;
    size_t length = 0;
    lock_stream(stream);
    for (unsigned char *found = NULL; !found && (stream->read_next < stream->read_end || __refill(stream));) {
        found = memchr(stream->read_next, delimiter, stream->read_end - stream->read_next);
        size_t piece = (found ? found + 1 : stream->read_end) - stream->read_next;
        if (!reserve(line, capacity, length + piece + 1)) {
            stream->flags |= STREAM_ERROR;
            length = 0;
            break;
        }
        memcpy(*line + length, stream->read_next, piece);
        stream->read_next += piece;
        length += piece;
        (*line)[length] = 0;
    }
    unlock_stream(stream);
    return length ? (ssize_t)length : -1;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream)
{
    return getdelim(line, capacity, '\n', stream);
}

ALIAS(getdelim, __getdelim);
