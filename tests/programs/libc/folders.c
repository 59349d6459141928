#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

static int kinds[8];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    kinds[kind] += 1 + 10 * place->level;
    return remove(path);
}

int main(void)
{
    char folder[] = "workXXXXXX";
    printf("%d\n", chdir(mkdtemp(folder)));
    size_t here = strlen(getcwd(NULL, 0));
    mkdir("a", 0777);
    mkdir("a/b", 0777);
    int fd = open("a/b/file", O_RDWR | O_CREAT, 0600);
    pwrite(fd, "hello", 5, 10);
    utime("a/b/file", &(struct utimbuf){1000, 2000});
    struct stat status;
    fstat(fd, &status);
    printf("%ld bytes, mode %o, changed at %ld\n", status.st_size, status.st_mode, status.st_mtime);
    symlink("a/b", "link");
    symlink("loop", "loop");

    const char *paths[] = {"link/file", "link/../b/./", "a//..//a", "link/file/", "missing", "loop"};
    for (int i = 0; i < 6; i++) {
        char *real = realpath(paths[i], NULL);
        printf("%s: %s\n", paths[i], real ? real + here : strerror(errno));
    }
    struct dirent **entries;
    for (int i = 0, count = scandir(".", &entries, NULL, alphasort); i < count; i++)
        printf("%s%c", entries[i]->d_name, i + 1 < count ? ' ' : '\n');
    chdir("..");
    printf("%d", nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
    printf(" files %d, links %d, folders %d, gone %d\n", kinds[FTW_F], kinds[FTW_SL], kinds[FTW_DP], !opendir(folder));
}
