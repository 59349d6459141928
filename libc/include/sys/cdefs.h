/* The conveniences that programs written for BSD or glibc expect here. */
#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H

#include <features.h>

#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#define __P(parameters) parameters
#define __CONCAT(a, b) a##b
#define __STRING(text) #text

#endif
