#ifndef _STDIO_H
#define _STDIO_H

#include <features.h>
#include <bits/seek.h>
#include <bits/size.h>
#include <bits/va_list.h>

typedef struct _IO_FILE FILE;
typedef struct { long __offset, __state; } fpos_t;
#ifndef __STREAM_LAYOUT
struct _IO_FILE { long __private[27]; };
#endif

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define TMP_MAX 238328
#define L_tmpnam 20
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);

int printf(const char *, ...) __PRINTF(1, 2);
int fprintf(FILE *, const char *, ...) __PRINTF(2, 3);
int sprintf(char *, const char *, ...) __PRINTF(2, 3);
int vprintf(const char *, __VA_LIST);
int vfprintf(FILE *, const char *, __VA_LIST);
int vsprintf(char *, const char *, __VA_LIST);
int scanf(const char *, ...) __SCANF(1, 2);
int fscanf(FILE *, const char *, ...) __SCANF(2, 3);
int sscanf(const char *, const char *, ...) __SCANF(2, 3);

int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *, FILE *);
int puts(const char *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);

int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);

#if __STDC_VERSION__ < 201112L
char *gets(char *);
#endif

#if defined __USE_ISOC99 || defined __USE_XSI
int snprintf(char *, size_t, const char *, ...) __PRINTF(3, 4);
int vsnprintf(char *, size_t, const char *, __VA_LIST);
int vscanf(const char *, __VA_LIST);
int vfscanf(FILE *, const char *, __VA_LIST);
int vsscanf(const char *, const char *, __VA_LIST);
#endif

#ifdef __USE_POSIX
typedef long off_t, ssize_t;
typedef __VA_LIST va_list;
#define L_ctermid 9
FILE *fdopen(int, const char *);
int fileno(FILE *);
FILE *popen(const char *, const char *);
int pclose(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
char *ctermid(char *);
#endif

#ifdef __USE_XOPEN2K8
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
FILE *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
int dprintf(int, const char *, ...) __PRINTF(2, 3);
int vdprintf(int, const char *, __VA_LIST);
int renameat(int, const char *, int, const char *);
#endif

#ifdef __USE_XSI
#define P_tmpdir "/tmp"
char *tempnam(const char *, const char *);
#endif

#ifdef __USE_MISC
void setbuffer(FILE *, char *, size_t);
void setlinebuf(FILE *);
int getw(FILE *);
int putw(int, FILE *);
int fgetc_unlocked(FILE *);
int fputc_unlocked(int, FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *);
size_t fwrite_unlocked(const void *, size_t, size_t, FILE *);
int fflush_unlocked(FILE *);
void clearerr_unlocked(FILE *);
int feof_unlocked(FILE *);
int ferror_unlocked(FILE *);
int fileno_unlocked(FILE *);
#endif

#ifdef __USE_GNU
int asprintf(char **, const char *, ...) __PRINTF(2, 3);
int vasprintf(char **, const char *, __VA_LIST);
char *fgets_unlocked(char *, int, FILE *);
int fputs_unlocked(const char *, FILE *);

typedef struct {
    ssize_t (*read)(void *, char *, size_t);
    ssize_t (*write)(void *, const char *, size_t);
    int (*seek)(void *, off_t *, int);
    int (*close)(void *);
} cookie_io_functions_t;
FILE *fopencookie(void *, const char *, cookie_io_functions_t);
#endif

#ifdef __USE_LARGEFILE64
typedef long off64_t;
FILE *fopen64(const char *, const char *);
FILE *freopen64(const char *, const char *, FILE *);
FILE *tmpfile64(void);
int fseeko64(FILE *, off64_t, int);
off64_t ftello64(FILE *);
#define fpos64_t fpos_t
#define fgetpos64 fgetpos
#define fsetpos64 fsetpos
#endif

#endif
