/* The attribute objects of threads, mutexes, condition variables and read-write locks. */
#include "internal/libc.h"
#include <errno.h>
#include <pthread.h>

#define DEFINE_INIT(kind) \
    int pthread_##kind##_init(pthread_##kind##_t *attributes) \
    { \
        *attributes = (pthread_##kind##_t){0}; \
        return 0; \
    }

#define DEFINE_DESTROY(kind) \
    int pthread_##kind##_destroy(pthread_##kind##_t *object) \
    { \
        return 0; \
    }

#define DEFINE_PROPERTY(kind, name, field, type, is_valid) \
    int pthread_##kind##_get##name(const pthread_##kind##_t *attributes, type *value) \
    { \
        *value = attributes->field; \
        return 0; \
    } \
    int pthread_##kind##_set##name(pthread_##kind##_t *attributes, type value) \
    { \
        if (!(is_valid)) \
            return EINVAL; \
        attributes->field = value; \
        return 0; \
    }

DEFINE_INIT(mutexattr)
DEFINE_INIT(condattr)
DEFINE_INIT(rwlockattr)
DEFINE_INIT(barrierattr)

DEFINE_DESTROY(attr)
DEFINE_DESTROY(mutexattr)
DEFINE_DESTROY(condattr)
DEFINE_DESTROY(rwlockattr)
DEFINE_DESTROY(barrierattr)

DEFINE_PROPERTY(attr, detachstate, __detached, int,
                value == PTHREAD_CREATE_JOINABLE || value == PTHREAD_CREATE_DETACHED)
DEFINE_PROPERTY(attr, stacksize, __stack_size, size_t, value >= PTHREAD_STACK_MIN)
DEFINE_PROPERTY(attr, guardsize, __guard_size, size_t, true)
DEFINE_PROPERTY(attr, inheritsched, __is_scheduled, int,
                value == PTHREAD_INHERIT_SCHED || value == PTHREAD_EXPLICIT_SCHED)
DEFINE_PROPERTY(attr, schedpolicy, __policy, int, value >= SCHED_OTHER && value <= SCHED_RR)
DEFINE_PROPERTY(mutexattr, type, __type, int, value >= PTHREAD_MUTEX_NORMAL && value <= PTHREAD_MUTEX_ERRORCHECK)
DEFINE_PROPERTY(condattr, clock, __clock, int, value == CLOCK_REALTIME || value == CLOCK_MONOTONIC)

int pthread_attr_getstack(const pthread_attr_t *attributes, void **stack, size_t *size)
{
    *stack = attributes->__stack;
    return pthread_attr_getstacksize(attributes, size);
}

int pthread_attr_setstack(pthread_attr_t *attributes, void *stack, size_t size)
{
    int error = pthread_attr_setstacksize(attributes, size);
    if (!error)
        attributes->__stack = stack;
    return error;
}

int pthread_attr_getschedparam(const pthread_attr_t *attributes, struct sched_param *parameters)
{
    parameters->sched_priority = attributes->__priority;
    return 0;
}

int pthread_attr_setschedparam(pthread_attr_t *attributes, const struct sched_param *parameters)
{
    int priority = parameters->sched_priority, policy = attributes->__policy;
    if (priority < sched_get_priority_min(policy) || priority > sched_get_priority_max(policy))
        return EINVAL;
    attributes->__priority = priority;
    return 0;
}

int pthread_attr_getscope(const pthread_attr_t *attributes, int *scope)
{
    *scope = PTHREAD_SCOPE_SYSTEM;
    return 0;
}

int pthread_attr_setscope(pthread_attr_t *attributes, int scope)
{
    return scope == PTHREAD_SCOPE_SYSTEM ? 0 : scope == PTHREAD_SCOPE_PROCESS ? ENOTSUP : EINVAL;
}

/* Every such object can be shared between processes as it is. */
#define DEFINE_SHARING(kind) \
    int pthread_##kind##_setpshared(pthread_##kind##_t *attributes, int sharing) \
    { \
        return sharing == PTHREAD_PROCESS_PRIVATE || sharing == PTHREAD_PROCESS_SHARED ? 0 : EINVAL; \
    }

DEFINE_SHARING(mutexattr)
DEFINE_SHARING(condattr)
DEFINE_SHARING(rwlockattr)
DEFINE_SHARING(barrierattr)
