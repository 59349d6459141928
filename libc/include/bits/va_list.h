/* The type of va_list, without its name. */
#ifndef _BITS_VA_LIST_H
#define _BITS_VA_LIST_H

#ifdef __GNUC__
#define __VA_LIST __builtin_va_list
#else
#include <stdarg.h>
#define __VA_LIST va_list
#endif

#endif
