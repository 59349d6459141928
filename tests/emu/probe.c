/* Does what its arguments say, one step after another, and prints a line for each: "ok", or the name of the error. */
#include "programs/show.h"
#include <dirent.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <termios.h>

static int folder = AT_FDCWD, last_fd = -1;
static char **next;
static volatile long sink;

static int is(const char *step)
{
    return !strcmp(next[-1], step);
}

static int copy_out(int fd)
{
    char buffer[256];
    long size = read(fd, buffer, sizeof buffer);
    return fd < 0 || size < 0 ? -1 : write(1, buffer, size);
}

static int ask_server(int port)
{
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in server = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return fd < 0 || connect(fd, (void *)&server, sizeof server) ? -1 : copy_out(fd);
}

static int make_raw(void)
{
    struct termios modes;
    if (tcgetattr(0, &modes))
        return -1;
    modes.c_lflag &= ~(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    return tcsetattr(0, TCSANOW, &modes);
}

static int fork_many(int count)
{
    for (int i = 0; i < count; i++) {
        pid_t child = fork();
        if (child <= 0)
            return child ? -1 : (_exit(0), 0);
    }
    return 0;
}

static int fill_shadow(long size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    char *start = mmap((void *)0x2c0000000000, 0x400000000000, PROT_READ | PROT_WRITE, flags, -1, 0);
    return start == MAP_FAILED ? -1 : !memset(start, 1, size);
}

static int share_and_keep_a_page(long size)
{
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? -1 : munmap(start + 4096, size - 4096);
}

static int fill_stack(long size)
{
    char bytes[size];
    return !memset(bytes, 1, size);
}

static int open_with(int flags)
{
    return last_fd = openat(folder, *next++, flags, 0755);
}

static int leak_descriptors(void)
{
    while ((last_fd = open("/dev/null", O_RDONLY)) >= 0)
        sink = last_fd;
    printf("%ld\n", sink);
    return sink = 0, -1;
}

static int with_two_paths(void)
{
    char *first = next[0], *second = next[1];
    int result = is("rename") ? rename(first, second) : is("link") ? link(first, second) : symlink(first, second);
    next += 2;
    return result;
}

static long step(void)
{
    if (is("read"))
        return open_with(O_RDONLY) < 0 ? -1 : copy_out(last_fd);
    if (is("write"))
        return open_with(O_WRONLY | O_CREAT) < 0 ? -1 : write(last_fd, "changed", 7);
    if (is("empty"))
        return open_with(O_RDONLY | O_TRUNC);
    if (is("at"))
        return open_with(O_RDONLY | O_DIRECTORY) < 0 ? -1 : (folder = last_fd);
    if (is("skip"))
        return lseek(last_fd, atol(*next++), SEEK_CUR) < 0 ? -1 : write(last_fd, "!", 1);
    if (is("nameless"))
        return open_with(020200000 | O_RDONLY); /* O_TMPFILE */
    if (is("leak"))
        return leak_descriptors();
    if (is("crash"))
        return *(volatile int *)sink;
    if (is("fchmod"))
        return fchmod(last_fd, 04777);
    if (is("map"))
        return (long)mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, last_fd, 0);
    if (is("cd"))
        return chdir(*next++);
    if (is("mkdir"))
        return mkdir(*next++, 0777);
    if (is("remove"))
        return remove(*next++);
    if (is("rename") || is("link") || is("symlink"))
        return with_two_paths();
    if (is("env"))
        return next++, puts(getenv(next[-1]) ? getenv(next[-1]) : "unset");
    if (is("exec"))
        return execv(*next, next) + !next++;
    if (is("system"))
        return printf("%d\n", system(*next++) >> 8);
    if (is("kill"))
        return kill(atoi(*next++), SIGTERM);
    if (is("connect"))
        return ask_server(atoi(*next++));
    if (is("syscall"))
        return syscall(atoi(*next++));
    if (is("allocate"))
        return sink = (long)mmap(NULL, atol(*next++) << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (is("shadow"))
        return fill_shadow(atol(*next++) << 20);
    if (is("share"))
        return share_and_keep_a_page(atol(*next++) << 20);
    if (is("hide"))
        return (long)mmap(NULL, atol(*next++) << 20, PROT_NONE, MAP_PRIVATE, last_fd, 0);
    if (is("stack"))
        return fill_stack(atol(*next++) << 20);
    if (is("protect"))
        return mprotect((void *)sink, atol(*next++) << 20, PROT_NONE);
    if (is("fork")) /* the child does the rest */
        return (sink = fork()) > 0 ? (_exit(status_of(sink)), 0) : sink;
    if (is("forks"))
        return fork_many(atoi(*next++));
    if (is("raw"))
        return make_raw();
    if (is("input"))
        return copy_out(0);
    if (is("random"))
        return syscall(SYS_getrandom, &sink, 8, 0), printf("%lx %ld\n", sink, (long)clock());
    while (is("spin") || is("babble"))
        is("babble") ? puts("babble") : sink++;
    abort();
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (next = argv + 1; *next++;) {
        long result = step();
        printf("%s\n", result != -1 ? "ok" : errno == EACCES ? "EACCES" : errno == EROFS ? "EROFS" : strerror(errno));
    }
}
