/* A stream is a buffer in front of four functions that read, write, seek and close.
 *
 * The buffer holds either input, from read_next to read_end, or output, from its start to write_next. getc and putc
 * look at nothing but those pointers, and call __uflow or __overflow when they meet their end. That is also how
 * every special case gets their attention: a stream that is line-buffered, unbuffered or not being written has no
 * room before write_end. glibc's headers inline the same tests, so the first fields are where glibc has them. */
#ifndef STDIO_STREAM_H
#define STDIO_STREAM_H

#define __STREAM_LAYOUT
#include "internal/libc.h"
#include <stdio.h>

enum {
    STREAM_READS = 1,
    STREAM_WRITES = 2,
    STREAM_APPENDS = 4,
    STREAM_IS_WRITING = 8,
    STREAM_EOF = 16,
    STREAM_ERROR = 32,
    STREAM_IS_STATIC = 64
};

enum { PUSHBACK_BYTES = 16, BUFFERING_UNDECIDED = -1 };

struct _IO_FILE {
    unsigned flags;
    int fd; /* -1 if there is none */
    unsigned char *read_next, *read_end;
    unsigned char *buffer; /* BUFSIZ bytes, with PUSHBACK_BYTES more before them */
    void *cookie;          /* what the functions are passed */
    unsigned char *write_next, *write_end;
    const cookie_io_functions_t *functions;
    int buffering;   /* _IOFBF, _IOLBF, _IONBF or BUFFERING_UNDECIDED */
    int orientation; /* as fwide returns it */
    int child;       /* the process behind a stream from popen */
    struct recursive_lock lock;
    FILE *next, *previous;
};

/* The streams that are open, other than the standard three. */
extern FILE *__open_streams;
extern struct recursive_lock __open_streams_lock;
extern FILE __standard_streams[3];

/* The functions for a file descriptor. Their cookie is the stream. */
extern const cookie_io_functions_t __descriptor_functions;

static inline void lock_stream(FILE *stream)
{
    if (__threaded)
        __acquire_recursive(&stream->lock);
}

static inline void unlock_stream(FILE *stream)
{
    if (__threaded)
        __release_recursive(&stream->lock);
}

static inline void lock_open_streams(void)
{
    if (__threaded)
        __acquire_recursive(&__open_streams_lock);
}

static inline void unlock_open_streams(void)
{
    if (__threaded)
        __release_recursive(&__open_streams_lock);
}

/* The open(2) flags that a mode such as "r+" stands for, or -1. */
int __open_flags(const char *mode);

/* A new open stream, whose cookie is `cookie_size` zeroed bytes that last as long as it does. */
FILE *__new_stream(int open_flags, const cookie_io_functions_t *, size_t cookie_size);

/* The rest need the stream locked. Those that return bool are false on failure, having set the stream's flags. */
bool __begin_reading(FILE *);
bool __begin_writing(FILE *);
size_t __read_device(FILE *, void *data, size_t size);
bool __refill(FILE *);
int __uflow(FILE *);
int __overflow(FILE *, int byte);

/* Adds output to a stream that is writing, and returns how much was taken. Call __end_output after the last. */
size_t __append(FILE *, const void *data, size_t length);

/* Sends on what the stream's buffering does not allow it to keep. */
bool __end_output(FILE *);

static inline int get_byte(FILE *stream)
{
    return likely(stream->read_next < stream->read_end) ? *stream->read_next++ : __uflow(stream);
}

static inline int put_byte(FILE *stream, unsigned char byte)
{
    return likely(stream->write_next < stream->write_end) ? *stream->write_next++ = byte : __overflow(stream, byte);
}

#endif
