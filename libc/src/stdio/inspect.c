/* stdio_ext.h, and two undeclared functions that gnulib's configure looks for in a library whose FILE it does not
 * know. */
#include "stdio/stream.h"
#include <stdio_ext.h>

size_t __fpending(FILE *stream)
{
    return stream->flags & STREAM_IS_WRITING ? stream->write_next - stream->buffer : 0;
}

int __freadable(FILE *stream)
{
    return (stream->flags & STREAM_READS) != 0;
}

int __fwritable(FILE *stream)
{
    return (stream->flags & STREAM_WRITES) != 0;
}

int __freading(FILE *stream)
{
    return !__fwritable(stream) || stream->read_end;
}

int __fwriting(FILE *stream)
{
    return !__freadable(stream) || stream->flags & STREAM_IS_WRITING;
}

void __fpurge(FILE *stream)
{
    stream->flags &= ~STREAM_IS_WRITING;
    stream->read_next = stream->read_end = stream->write_next = stream->write_end = NULL;
}

size_t __freadahead(FILE *stream)
{
    return stream->read_end - stream->read_next;
}

void __fseterr(FILE *stream)
{
    stream->flags |= STREAM_ERROR;
}
