/* The one way into the kernel. */
#ifndef INTERNAL_SYSCALL_H
#define INTERNAL_SYSCALL_H

#include "internal/libc.h"
#include <sys/syscall.h>

/* Each returns the kernel's answer: a result, or an error number negated. */
long __syscall(long number, ...);

/* The same, except that an error sets errno and gives -1. */
long __syscall_or_fail(long number, ...);

/* As __syscall, for a call that may wait: pthread_cancel can end the thread here. */
long __syscall_waiting(long number, ...);

/* Turns a kernel's answer into errno and -1 where it is an error. */
long __syscall_result(long answer);

/* A function that the kernel provides within the process, or NULL. */
void *__vdso_function(const char *name);

static inline bool is_error(long answer)
{
    return (unsigned long)answer > -4096UL;
}

/* sys(SYS_close, fd) and sys_or_fail(SYS_close, fd) call those with every argument widened to long. */
#define sys(...) __syscall(WIDEN(__VA_ARGS__))
#define sys_or_fail(...) __syscall_or_fail(WIDEN(__VA_ARGS__))
#define sys_waiting(...) __syscall_result(__syscall_waiting(WIDEN(__VA_ARGS__)))

#define WIDEN(...) EIGHTH(__VA_ARGS__, WIDEN7, WIDEN6, WIDEN5, WIDEN4, WIDEN3, WIDEN2, WIDEN1, )(__VA_ARGS__)
#define EIGHTH(a, b, c, d, e, f, g, eighth, ...) eighth
#define WIDEN1(a) (long)(a)
#define WIDEN2(a, b) (long)(a), (long)(b)
#define WIDEN3(a, ...) (long)(a), WIDEN2(__VA_ARGS__)
#define WIDEN4(a, ...) (long)(a), WIDEN3(__VA_ARGS__)
#define WIDEN5(a, ...) (long)(a), WIDEN4(__VA_ARGS__)
#define WIDEN6(a, ...) (long)(a), WIDEN5(__VA_ARGS__)
#define WIDEN7(a, ...) (long)(a), WIDEN6(__VA_ARGS__)

#endif
