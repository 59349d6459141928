#ifndef _DIRENT_H
#define _DIRENT_H

#include <features.h>
#include <bits/size.h>
#include <bits/types.h>

typedef struct __directory DIR;

struct dirent {
    ino_t d_ino;
    off_t d_off;
    unsigned short d_reclen;
    unsigned char d_type;
    char d_name[256];
};

#define _DIRENT_HAVE_D_TYPE 1

DIR *opendir(const char *);
DIR *fdopendir(int);
struct dirent *readdir(DIR *);
int readdir_r(DIR *, struct dirent *, struct dirent **);
void rewinddir(DIR *);
long telldir(DIR *);
void seekdir(DIR *, long);
int dirfd(DIR *);
int closedir(DIR *);

#ifdef __USE_XOPEN2K8
int alphasort(const struct dirent **, const struct dirent **);
int scandir(const char *, struct dirent ***, int (*)(const struct dirent *),
            int (*)(const struct dirent **, const struct dirent **));
#endif

#ifdef __USE_POSIX
#define NAME_MAX 255
#define PATH_MAX 4096
#endif

#ifdef __USE_MISC
#define d_fileno d_ino
#define MAXNAMLEN 255
#define DT_UNKNOWN 0
#define DT_FIFO 1
#define DT_CHR 2
#define DT_DIR 4
#define DT_BLK 6
#define DT_REG 8
#define DT_LNK 10
#define DT_SOCK 12
#define DT_WHT 14
#define IFTODT(mode) ((mode) >> 12 & 15)
#define DTTOIF(type) ((type) << 12)
#endif

#ifdef __USE_GNU
int versionsort(const struct dirent **, const struct dirent **);
#endif

#ifdef __USE_LARGEFILE64
#define dirent64 dirent
#define readdir64 readdir
#define alphasort64 alphasort
#define scandir64 scandir
#endif

#endif
