#ifndef _ALLOCA_H
#define _ALLOCA_H

#include <bits/size.h>

#ifdef __GNUC__
#undef alloca
#define alloca(size) __builtin_alloca(size)
#endif

#endif
