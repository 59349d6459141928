#ifndef _SYS_STATVFS_H
#define _SYS_STATVFS_H

#include <features.h>

typedef unsigned long fsblkcnt_t, fsfilcnt_t;

struct statvfs {
    unsigned long f_bsize, f_frsize;
    fsblkcnt_t f_blocks, f_bfree, f_bavail;
    fsfilcnt_t f_files, f_ffree, f_favail;
    unsigned long f_fsid, f_flag, f_namemax, __reserved[3];
};

#define ST_RDONLY 1
#define ST_NOSUID 2

int statvfs(const char *, struct statvfs *);
int fstatvfs(int, struct statvfs *);

#ifdef __USE_LARGEFILE64
#define statvfs64 statvfs
#define fstatvfs64 fstatvfs
#endif

#endif
