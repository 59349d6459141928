#define _LARGEFILE64_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

int main(void)
{
    DIR *folder = opendir(".");
    struct dirent64 *entry = readdir64(folder);
    struct stat64 status;
    printf("%d\n", fstatat64(AT_FDCWD, entry->d_name, &status, 0));

    glob64_t found;
    glob64(".", 0, NULL, &found);
    puts(found.gl_pathv[0]);
    globfree64(&found);

    struct rlimit64 limit;
    printf("%d\n", getrlimit64(RLIMIT_NOFILE, &limit));
}
