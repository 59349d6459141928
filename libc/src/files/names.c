/* The system calls on names in the file system, and on what is recorded about a file. */
#include "internal/syscall.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

int access(const char *path, int mode)
{
    return sys_or_fail(SYS_access, path, mode);
}

int faccessat(int folder, const char *path, int mode, int flags)
{
    if (flags == 0 || (flags == AT_EACCESS && getuid() == geteuid() && getgid() == getegid()))
        return sys_or_fail(SYS_faccessat, folder, path, mode);
    return sys_or_fail(SYS_faccessat2, folder, path, mode, flags);
}

int euidaccess(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}

ALIAS(euidaccess, eaccess);

int chdir(const char *path)
{
    return sys_or_fail(SYS_chdir, path);
}

int fchdir(int fd)
{
    return sys_or_fail(SYS_fchdir, fd);
}

int chroot(const char *path)
{
    return sys_or_fail(SYS_chroot, path);
}

int link(const char *path, const char *name)
{
    return sys_or_fail(SYS_link, path, name);
}

int linkat(int folder, const char *path, int name_folder, const char *name, int flags)
{
    return sys_or_fail(SYS_linkat, folder, path, name_folder, name, flags);
}

int symlink(const char *target, const char *name)
{
    return sys_or_fail(SYS_symlink, target, name);
}

int symlinkat(const char *target, int folder, const char *name)
{
    return sys_or_fail(SYS_symlinkat, target, folder, name);
}

ssize_t readlink(const char *path, char *target, size_t size)
{
    return sys_or_fail(SYS_readlink, path, target, size);
}

ssize_t readlinkat(int folder, const char *path, char *target, size_t size)
{
    return sys_or_fail(SYS_readlinkat, folder, path, target, size);
}

int unlink(const char *path)
{
    return sys_or_fail(SYS_unlink, path);
}

int unlinkat(int folder, const char *path, int flags)
{
    return sys_or_fail(SYS_unlinkat, folder, path, flags);
}

int mkdir(const char *path, mode_t mode)
{
    return sys_or_fail(SYS_mkdir, path, mode);
}

int mkdirat(int folder, const char *path, mode_t mode)
{
    return sys_or_fail(SYS_mkdirat, folder, path, mode);
}

int rmdir(const char *path)
{
    return sys_or_fail(SYS_rmdir, path);
}

int mknodat(int folder, const char *path, mode_t mode, dev_t device)
{
    return sys_or_fail(SYS_mknodat, folder, path, mode, device);
}

int mknod(const char *path, mode_t mode, dev_t device)
{
    return mknodat(AT_FDCWD, path, mode, device);
}

int mkfifoat(int folder, const char *path, mode_t mode)
{
    return mknodat(folder, path, mode | S_IFIFO, 0);
}

int mkfifo(const char *path, mode_t mode)
{
    return mkfifoat(AT_FDCWD, path, mode);
}

int truncate(const char *path, off_t length)
{
    return sys_or_fail(SYS_truncate, path, length);
}

int stat(const char *path, struct stat *status)
{
    return sys_or_fail(SYS_stat, path, status);
}

int lstat(const char *path, struct stat *status)
{
    return sys_or_fail(SYS_lstat, path, status);
}

int fstat(int fd, struct stat *status)
{
    return sys_or_fail(SYS_fstat, fd, status);
}

int fstatat(int folder, const char *path, struct stat *status, int flags)
{
    return sys_or_fail(SYS_newfstatat, folder, path, status, flags);
}

mode_t umask(mode_t mask)
{
    return sys(SYS_umask, mask);
}

int chmod(const char *path, mode_t mode)
{
    return sys_or_fail(SYS_chmod, path, mode);
}

int fchmod(int fd, mode_t mode)
{
    return sys_or_fail(SYS_fchmod, fd, mode);
}

int fchmodat(int folder, const char *path, mode_t mode, int flags)
{
    struct stat status;
    if (flags && fstatat(folder, path, &status, flags) < 0)
        return -1;
    return flags && S_ISLNK(status.st_mode) ? __fail(EOPNOTSUPP) : sys_or_fail(SYS_fchmodat, folder, path, mode);
}

int chown(const char *path, uid_t user, gid_t group)
{
    return sys_or_fail(SYS_chown, path, user, group);
}

int lchown(const char *path, uid_t user, gid_t group)
{
    return sys_or_fail(SYS_lchown, path, user, group);
}

int fchown(int fd, uid_t user, gid_t group)
{
    return sys_or_fail(SYS_fchown, fd, user, group);
}

int fchownat(int folder, const char *path, uid_t user, gid_t group, int flags)
{
    return sys_or_fail(SYS_fchownat, folder, path, user, group, flags);
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags)
{
    return sys_or_fail(SYS_utimensat, folder, path, times, flags);
}

int futimens(int fd, const struct timespec times[2])
{
    return utimensat(fd, NULL, times, 0);
}

static int set_times(int folder, const char *path, const struct timeval times[2], int flags)
{
    struct timespec exact[2];
    for (int i = 0; times && i < 2; i++)
        exact[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
    return utimensat(folder, path, times ? exact : NULL, flags);
}

int utimes(const char *path, const struct timeval times[2])
{
    return set_times(AT_FDCWD, path, times, 0);
}

int lutimes(const char *path, const struct timeval times[2])
{
    return set_times(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
}

int futimes(int fd, const struct timeval times[2])
{
    return set_times(fd, NULL, times, 0);
}

int utime(const char *path, const struct utimbuf *times)
{
    return utimes(path, times ? (struct timeval[]){{times->actime}, {times->modtime}} : NULL);
}

int statfs(const char *path, struct statfs *result)
{
    return sys_or_fail(SYS_statfs, path, result);
}

int fstatfs(int fd, struct statfs *result)
{
    return sys_or_fail(SYS_fstatfs, fd, result);
}

static int describe_file_system(const struct statfs *found, struct statvfs *result)
{
    enum { FLAGS_ARE_VALID = 0x20 };
    unsigned long id = (unsigned)found->f_fsid.__val[0] | (unsigned long)found->f_fsid.__val[1] << 32;
    *result = (struct statvfs){
        found->f_bsize, found->f_frsize ? found->f_frsize : found->f_bsize,
        found->f_blocks, found->f_bfree, found->f_bavail, found->f_files, found->f_ffree, found->f_ffree,
        id, found->f_flags & ~FLAGS_ARE_VALID, found->f_namelen
    };
    return 0;
}

int statvfs(const char *path, struct statvfs *result)
{
    struct statfs found;
    return statfs(path, &found) < 0 ? -1 : describe_file_system(&found, result);
}

int fstatvfs(int fd, struct statvfs *result)
{
    struct statfs found;
    return fstatfs(fd, &found) < 0 ? -1 : describe_file_system(&found, result);
}

ALIAS(stat, stat64);
ALIAS(lstat, lstat64);
ALIAS(fstat, fstat64);
ALIAS(fstatat, fstatat64);
ALIAS(statfs, statfs64);
ALIAS(fstatfs, fstatfs64);
ALIAS(statvfs, statvfs64);
ALIAS(fstatvfs, fstatvfs64);
ALIAS(truncate, truncate64);
