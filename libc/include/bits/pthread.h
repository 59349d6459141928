/* Sizes, alignments and static initializers are glibc's. All zeros is a ready object with default attributes. */
#ifndef _BITS_PTHREAD_H
#define _BITS_PTHREAD_H

typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;
typedef struct { int __type; } pthread_mutexattr_t;
typedef struct { int __clock; } pthread_condattr_t;
typedef struct { int __unused; } pthread_barrierattr_t;
typedef struct { long __unused; } pthread_rwlockattr_t;
typedef struct {
    void *__stack;
    unsigned long __stack_size, __guard_size;
    int __detached, __is_scheduled, __policy, __priority, __unused[4];
} pthread_attr_t;
typedef struct { int __lock, __depth, __owner, __padding, __type; long __unused[2]; } pthread_mutex_t;
typedef struct { int __sequence, __waiters, __clock; long __unused[4]; } pthread_cond_t;
typedef struct { int __holders, __waiters, __writer; long __unused[5]; } pthread_rwlock_t;
typedef struct { int __lock, __needed, __arrived, __round, __leaving; long __unused; } pthread_barrier_t;

#endif
