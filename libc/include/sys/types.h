#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H

#include <features.h>
#include <bits/integers.h>
#include <bits/size.h>
#include <bits/types.h>

typedef unsigned long fsblkcnt_t, fsfilcnt_t;

#ifdef __USE_POSIX
#include <bits/pthread.h>
#endif

#ifdef __USE_MISC
#include <endian.h>
#include <sys/select.h>
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, ushort, u_int16_t;
typedef unsigned u_int, uint, u_int32_t;
typedef unsigned long u_long, ulong, u_int64_t, u_quad_t;
typedef long quad_t, loff_t, register_t;
typedef char *caddr_t;
#endif

#ifdef __USE_LARGEFILE64
typedef long off64_t;
typedef unsigned long ino64_t;
#endif

#endif
