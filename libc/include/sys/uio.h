#ifndef _SYS_UIO_H
#define _SYS_UIO_H

#include <bits/size.h>
#include <bits/types.h>

struct iovec {
    void *iov_base;
    size_t iov_len;
};

#define UIO_MAXIOV 1024

ssize_t readv(int, const struct iovec *, int);
ssize_t writev(int, const struct iovec *, int);

#endif
