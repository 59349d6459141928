#ifndef _SYS_STATFS_H
#define _SYS_STATFS_H

#include <sys/statvfs.h>

typedef struct {
    int __val[2];
} __fsid_t;

struct statfs {
    long f_type, f_bsize;
    fsblkcnt_t f_blocks, f_bfree, f_bavail;
    fsfilcnt_t f_files, f_ffree;
    __fsid_t f_fsid;
    long f_namelen, f_frsize, f_flags, f_spare[4];
};

int statfs(const char *, struct statfs *);
int fstatfs(int, struct statfs *);

#ifdef __USE_LARGEFILE64
#define statfs64 statfs
#define fstatfs64 fstatfs
#endif

#endif
