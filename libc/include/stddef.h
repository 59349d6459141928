#ifndef _STDDEF_H
#define _STDDEF_H

#include <bits/size.h>

typedef long ptrdiff_t;
typedef int wchar_t;

#if __STDC_VERSION__ >= 201112L
typedef struct {
    long long __integer;
    long double __floating;
} max_align_t;
#endif

#if __STDC_VERSION__ > 201710L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif

#define offsetof(type, member) __builtin_offsetof(type, member)

#endif
