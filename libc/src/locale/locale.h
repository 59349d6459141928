/* There are two locales, "C" and "C.UTF-8". They differ only in how characters are encoded. */
#ifndef LOCALE_LOCALE_H
#define LOCALE_LOCALE_H

#include "internal/libc.h"

struct __locale {
    bool is_utf8;
};

extern struct __locale __global_locale;

/* Set once uselocale has been called: gives the calling thread's own locale, or NULL. */
extern struct __locale *(*__thread_locale)(void);

static inline bool is_utf8(void)
{
    struct __locale *own = __thread_locale ? __thread_locale() : NULL;
    return (own ? own : &__global_locale)->is_utf8;
}

/* 1 if the named locale is UTF-8, 0 if it is "C", -1 if there is none. "" asks the environment. */
int __find_locale(int category, const char **name);

/* Writes a code point of up to 31 bits, and returns its length. */
size_t __encode_utf8(char *bytes, unsigned code);

#endif
