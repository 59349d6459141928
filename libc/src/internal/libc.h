/* What every part of the library may rely on. Include it first: it makes all declarations visible.
 *
 * A program may use any name that ISO C does not reserve, so functions of ISO C call only each other and names that
 * begin with two underscores. The functions declared here are those of system/, which is all that a new target or
 * a variant of the library has to replace. */
#ifndef INTERNAL_LIBC_H
#define INTERNAL_LIBC_H

#define _GNU_SOURCE 1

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

extern char **__environ;

#endif
