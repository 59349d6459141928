/* What every part of the library may rely on. Include it first: it makes all declarations visible.
 *
 * A program may define names that the library also has; the linker keeps the library's own calls inside the library,
 * except those to the allocator. All that knows the processor or enters the kernel is in system/ and x86/: a new
 * target replaces the first, and takes portable/ for the second. */
#ifndef INTERNAL_LIBC_H
#define INTERNAL_LIBC_H

#define _GNU_SOURCE 1

#include <features.h>
#undef __USE_LARGEFILE64 /* the library defines these names as symbols, for objects made with glibc's headers */

#include <stdbool.h>
#include <stddef.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define NOINLINE __attribute__((noinline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Gives a function or object of this file a second name. */
#define ALIAS(existing, name) extern __typeof__(existing) name __attribute__((weak, alias(#existing)))

enum { PAGE_BYTES = 4096 };

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t round_up(size_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & -power_of_two;
}

/* Sets errno and returns -1. */
int __fail(int error);

/* Prints the message on standard error and aborts. */
_Noreturn void __fatal(const char *message);

/* A lock is an int, zero when free. Until a second thread exists, nothing is locked. */
extern bool __threaded;
void __acquire(int *word);
void __release(int *word);

static inline void lock(int *word)
{
    if (__threaded)
        __acquire(word);
}

static inline void unlock(int *word)
{
    if (__threaded)
        __release(word);
}

/* A lock that its owner may take again. These functions work whether or not there are other threads. */
struct recursive_lock {
    int word, depth;
    void *owner;
};

void __acquire_recursive(struct recursive_lock *);
bool __try_recursive(struct recursive_lock *);
void __release_recursive(struct recursive_lock *);

extern char **environ;

#endif
