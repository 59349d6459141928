/* The POSIX types that most headers need. */
#ifndef _BITS_TYPES_H
#define _BITS_TYPES_H

typedef long ssize_t, off_t, time_t, clock_t, suseconds_t, blksize_t, blkcnt_t;
typedef unsigned long dev_t, ino_t, nlink_t;
typedef int pid_t, clockid_t, key_t;
typedef unsigned mode_t, uid_t, gid_t, id_t, useconds_t;

#endif
