#ifndef _SYS_UIO_H
#define _SYS_UIO_H

#include <features.h>
#include <bits/size.h>
#include <bits/types.h>

struct iovec {
    void *iov_base;
    size_t iov_len;
};

#define UIO_MAXIOV 1024

ssize_t readv(int, const struct iovec *, int);
ssize_t writev(int, const struct iovec *, int);

#ifdef __USE_MISC
ssize_t preadv(int, const struct iovec *, int, off_t);
ssize_t pwritev(int, const struct iovec *, int, off_t);
#endif

#ifdef __USE_LARGEFILE64
#define preadv64 preadv
#define pwritev64 pwritev
#endif

#endif
