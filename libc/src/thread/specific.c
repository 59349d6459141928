/* Thread-specific data. A key's generation is odd while it is in use, and each value remembers the generation it was
 * set in, so deleting a key need not visit the threads. */
#include "thread/thread.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct specific {
    void *value;
    int generation;
};

static struct {
    int generation;
    void (*destroy)(void *);
} keys[PTHREAD_KEYS_MAX];

static bool is_in_use(pthread_key_t key)
{
    return key < PTHREAD_KEYS_MAX && keys[key].generation % 2;
}

int pthread_key_create(pthread_key_t *result, void (*destroy)(void *))
{
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
        int generation = atomic_read(&keys[key].generation);
        if (generation % 2 == 0 && compare_and_swap(&keys[key].generation, generation, generation + 1)) {
            keys[key].destroy = destroy;
            *result = key;
            return 0;
        }
    }
    return EAGAIN;
}

int pthread_key_delete(pthread_key_t key)
{
    if (!is_in_use(key))
        return EINVAL;
    atomic_add(&keys[key].generation, 1);
    return 0;
}

void *pthread_getspecific(pthread_key_t key)
{
    struct thread *self = this_thread();
    bool is_set = key < self->specific_count && self->specifics[key].generation == keys[key].generation;
    return is_set ? self->specifics[key].value : NULL;
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
    struct thread *self = this_thread();
    if (!is_in_use(key))
        return EINVAL;
    if (key >= self->specific_count) {
        size_t count = key + 16;
        struct specific *grown = realloc(self->specifics, count * sizeof *grown);
        if (!grown)
            return ENOMEM;
        memset(grown + self->specific_count, 0, (count - self->specific_count) * sizeof *grown);
        self->specifics = grown;
        self->specific_count = count;
    }
    self->specifics[key] = (struct specific){(void *)value, keys[key].generation};
    return 0;
}

void __destroy_specifics(void)
{
    struct thread *self = this_thread();
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        for (pthread_key_t key = 0; key < smaller(self->specific_count, PTHREAD_KEYS_MAX); key++) {
            void *value = pthread_getspecific(key);
            self->specifics[key].value = NULL;
            if (value && keys[key].destroy)
                keys[key].destroy(value);
        }
    }
    free(self->specifics);
    self->specifics = NULL;
    self->specific_count = 0;
}
