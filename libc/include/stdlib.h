#ifndef _STDLIB_H
#define _STDLIB_H

#include <features.h>
#include <bits/size.h>

typedef int wchar_t;
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;
typedef int (*__compar_fn_t)(const void *, const void *);

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

double atof(const char *);
int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
float strtof(const char *, char **);
double strtod(const char *, char **);
long double strtold(const char *, char **);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);

int rand(void);
void srand(unsigned);

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

void abort(void) __NORETURN;
void exit(int) __NORETURN;
void _Exit(int) __NORETURN;
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);

void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));

int abs(int);
long labs(long);
long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);

size_t __ctype_get_mb_cur_max(void);
int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

#ifdef __USE_ISOC11
void *aligned_alloc(size_t, size_t);
void quick_exit(int) __NORETURN;
int at_quick_exit(void (*)(void));
#endif

#ifdef __USE_POSIX
#include <bits/wait.h>
int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int mkstemp(char *);
char *mkdtemp(char *);
int rand_r(unsigned *);
int getsubopt(char **, char *const *, char **);
#endif

#ifdef __USE_XSI
int putenv(char *);
char *realpath(const char *, char *);
long random(void);
void srandom(unsigned);
char *initstate(unsigned, char *, size_t);
char *setstate(char *);
double drand48(void);
double erand48(unsigned short[3]);
long lrand48(void);
long nrand48(unsigned short[3]);
long mrand48(void);
long jrand48(unsigned short[3]);
void srand48(long);
unsigned short *seed48(unsigned short[3]);
void lcong48(unsigned short[7]);
#endif

#ifdef __USE_XOPEN
int posix_openpt(int);
int grantpt(int);
int unlockpt(int);
char *ptsname(int);
#endif

#ifdef __USE_MISC
#include <alloca.h>
#include <sys/types.h>
void *reallocarray(void *, size_t, size_t);
void *valloc(size_t);
int clearenv(void);
char *mktemp(char *);
int mkstemps(char *, int);
int on_exit(void (*)(int, void *), void *);
int getloadavg(double[], int);
char *gcvt(double, int, char *);
long long strtoq(const char *, char **, int);
unsigned long long strtouq(const char *, char **, int);
unsigned arc4random(void);
unsigned arc4random_uniform(unsigned);
void arc4random_buf(void *, size_t);
#endif

#ifdef __USE_GNU
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
int mkostemp(char *, int);
int mkostemps(char *, int, int);
char *secure_getenv(const char *);
char *canonicalize_file_name(const char *);
int ptsname_r(int, char *, size_t);
#endif

#ifdef __USE_LARGEFILE64
#define mkstemp64 mkstemp
#define mkstemps64 mkstemps
#define mkostemp64 mkostemp
#endif

#ifdef __USE_GNU
#include <bits/locale.h>
long strtol_l(const char *, char **, int, locale_t);
unsigned long strtoul_l(const char *, char **, int, locale_t);
long long strtoll_l(const char *, char **, int, locale_t);
unsigned long long strtoull_l(const char *, char **, int, locale_t);
float strtof_l(const char *, char **, locale_t);
double strtod_l(const char *, char **, locale_t);
long double strtold_l(const char *, char **, locale_t);
#endif

#endif
