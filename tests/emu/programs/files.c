#include "show.h"
#include <dirent.h>
#include <sys/file.h>
#include <sys/uio.h>

static int count_entries(const char *path)
{
    DIR *folder = opendir(path);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static int lock(int fd, int command, int kind, int start, int length)
{
    struct flock request = {.l_type = kind, .l_start = start, .l_len = length};
    return fcntl(fd, command, &request) ? errno : command == F_GETLK ? request.l_type : 0;
}

int main(void)
{
    char text[64] = "";
    struct stat status;
    umask(0);
    int fd = open("a", O_RDWR | O_CREAT | O_EXCL, 0666);
    SHOW(open("a", O_RDWR | O_CREAT | O_EXCL, 0666));
    SHOW(writev(fd, (struct iovec[]){{"hello ", 6}, {"", 0}, {"world", 5}}, 3));
    SHOW(pwrite(fd, "W", 1, 6));
    SHOW(lseek(fd, -8, SEEK_END));
    SHOW(readv(fd, (struct iovec[]){{text, 2}, {text + 2, 30}}, 2));
    puts(text);
    SHOW(read(fd, NULL, 0));
    SHOW(pread(fd, (void *)8, 1, 0));
    SHOW(ftruncate(fd, 4));
    SHOW(fstat(fd, &status));
    printf("%o %ld\n", status.st_mode, (long)status.st_size);
    SHOW(dup2(fd, 40));
    SHOW(fcntl(40, F_SETFL, O_APPEND));
    SHOW(fcntl(fd, F_GETFL) & (O_APPEND | O_ACCMODE));
    SHOW(fcntl(fd, F_DUPFD_CLOEXEC, 40));
    SHOW(fcntl(41, F_GETFD));
    SHOW(close(42));

    SHOW(mkdir("d", 0777));
    SHOW(mkdir("d/e/", 0777));
    SHOW(mkdir("x/y", 0777));
    SHOW(symlink("../a", "d/link"));
    SHOW(symlink("loop", "loop"));
    SHOW(open("loop", O_RDONLY));
    SHOW(open("d/link", O_RDONLY | O_NOFOLLOW));
    SHOW(open("a/", O_RDONLY));
    SHOW(open("a/../a", O_RDONLY));
    SHOW(open("d", O_WRONLY));
    SHOW(open("", O_RDONLY));
    SHOW(readlink("d/link", text, 3));
    SHOW(readlink("a", text, 3));
    SHOW(link("a", "d/e/hard"));
    SHOW(stat("d/link", &status) + status.st_nlink);
    SHOW(lstat("d/link", &status) + S_ISLNK(status.st_mode));
    SHOW(count_entries("d"));
    int folder = open("d/e", O_RDONLY | O_DIRECTORY);
    SHOW(rename("d", "renamed"));
    SHOW(faccessat(folder, "../link", R_OK, 0));
    SHOW(rmdir("renamed"));
    SHOW(unlink("renamed"));
    SHOW(fchdir(folder));
    SHOW(rmdir("."));
    SHOW(utimensat(AT_FDCWD, "hard", (struct timespec[]){{1, 2}, {3, 4000}}, 0));
    SHOW(stat("hard", &status) + status.st_mtim.tv_sec + status.st_mtim.tv_nsec);
    SHOW(write(open("/dev/full", O_WRONLY), "x", 1));
    SHOW(write(open("/dev/null", O_WRONLY | O_TRUNC | O_CREAT, 0), "x", 1));
    SHOW(read(open("/dev/urandom", O_RDONLY), text, 9));

    SHOW(lock(fd, F_SETLK, F_WRLCK, 0, 10));
    SHOW(lock(fd, F_SETLK, F_UNLCK, 4, 2));
    SHOW(IN_CHILD(lock(fd, F_SETLK, F_RDLCK, 0, 1)));
    SHOW(IN_CHILD(lock(fd, F_SETLK, F_WRLCK, 4, 2)));
    SHOW(IN_CHILD(lock(fd, F_GETLK, F_RDLCK, 8, 0)));
    close(40);
    SHOW(IN_CHILD(lock(fd, F_SETLK, F_WRLCK, 0, 0)));
    SHOW(flock(fd, LOCK_EX));
    SHOW(flock(open("hard", O_RDONLY), LOCK_SH | LOCK_NB));
}
