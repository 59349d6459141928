#ifndef _WCHAR_H
#define _WCHAR_H

#include <features.h>
#include <bits/mbstate.h>
#include <bits/size.h>
#include <bits/va_list.h>

typedef int wchar_t;
typedef unsigned wint_t;
struct _IO_FILE;
struct tm;

#define WCHAR_MIN (-2147483647 - 1)
#define WCHAR_MAX 2147483647
#ifndef WEOF
#define WEOF 0xffffffffu
#endif

size_t wcslen(const wchar_t *);
wchar_t *wcscpy(wchar_t *, const wchar_t *);
wchar_t *wcsncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcscat(wchar_t *, const wchar_t *);
wchar_t *wcsncat(wchar_t *, const wchar_t *, size_t);
int wcscmp(const wchar_t *, const wchar_t *);
int wcsncmp(const wchar_t *, const wchar_t *, size_t);
int wcscoll(const wchar_t *, const wchar_t *);
size_t wcsxfrm(wchar_t *, const wchar_t *, size_t);
wchar_t *wcschr(const wchar_t *, wchar_t);
wchar_t *wcsrchr(const wchar_t *, wchar_t);
size_t wcsspn(const wchar_t *, const wchar_t *);
size_t wcscspn(const wchar_t *, const wchar_t *);
wchar_t *wcspbrk(const wchar_t *, const wchar_t *);
wchar_t *wcsstr(const wchar_t *, const wchar_t *);
wchar_t *wcstok(wchar_t *, const wchar_t *, wchar_t **);
wchar_t *wmemchr(const wchar_t *, wchar_t, size_t);
int wmemcmp(const wchar_t *, const wchar_t *, size_t);
wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t);

wint_t btowc(int);
int wctob(wint_t);
int mbsinit(const mbstate_t *);
size_t mbrlen(const char *, size_t, mbstate_t *);
size_t mbrtowc(wchar_t *, const char *, size_t, mbstate_t *);
size_t wcrtomb(char *, wchar_t, mbstate_t *);
size_t mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *);
size_t wcsrtombs(char *, const wchar_t **, size_t, mbstate_t *);

float wcstof(const wchar_t *, wchar_t **);
double wcstod(const wchar_t *, wchar_t **);
long double wcstold(const wchar_t *, wchar_t **);
long wcstol(const wchar_t *, wchar_t **, int);
long long wcstoll(const wchar_t *, wchar_t **, int);
unsigned long wcstoul(const wchar_t *, wchar_t **, int);
unsigned long long wcstoull(const wchar_t *, wchar_t **, int);
size_t wcsftime(wchar_t *, size_t, const wchar_t *, const struct tm *);

int fwide(struct _IO_FILE *, int);
wint_t fgetwc(struct _IO_FILE *);
wint_t getwc(struct _IO_FILE *);
wint_t getwchar(void);
wint_t ungetwc(wint_t, struct _IO_FILE *);
wchar_t *fgetws(wchar_t *, int, struct _IO_FILE *);
wint_t fputwc(wchar_t, struct _IO_FILE *);
wint_t putwc(wchar_t, struct _IO_FILE *);
wint_t putwchar(wchar_t);
int fputws(const wchar_t *, struct _IO_FILE *);

int wprintf(const wchar_t *, ...);
int fwprintf(struct _IO_FILE *, const wchar_t *, ...);
int swprintf(wchar_t *, size_t, const wchar_t *, ...);
int vwprintf(const wchar_t *, __VA_LIST);
int vfwprintf(struct _IO_FILE *, const wchar_t *, __VA_LIST);
int vswprintf(wchar_t *, size_t, const wchar_t *, __VA_LIST);
int wscanf(const wchar_t *, ...);
int fwscanf(struct _IO_FILE *, const wchar_t *, ...);
int swscanf(const wchar_t *, const wchar_t *, ...);
int vwscanf(const wchar_t *, __VA_LIST);
int vfwscanf(struct _IO_FILE *, const wchar_t *, __VA_LIST);
int vswscanf(const wchar_t *, const wchar_t *, __VA_LIST);

#ifdef __USE_XOPEN2K8
typedef struct _IO_FILE FILE;
size_t wcsnlen(const wchar_t *, size_t);
wchar_t *wcpcpy(wchar_t *, const wchar_t *);
wchar_t *wcpncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcsdup(const wchar_t *);
int wcscasecmp(const wchar_t *, const wchar_t *);
int wcsncasecmp(const wchar_t *, const wchar_t *, size_t);
size_t mbsnrtowcs(wchar_t *, const char **, size_t, size_t, mbstate_t *);
size_t wcsnrtombs(char *, const wchar_t **, size_t, size_t, mbstate_t *);
#endif

#ifdef __USE_XOPEN
int wcwidth(wchar_t);
int wcswidth(const wchar_t *, size_t);
#endif

#ifdef __USE_XOPEN2K8
#include <bits/locale.h>
int wcscoll_l(const wchar_t *, const wchar_t *, locale_t);
size_t wcsxfrm_l(wchar_t *, const wchar_t *, size_t, locale_t);
int wcscasecmp_l(const wchar_t *, const wchar_t *, locale_t);
int wcsncasecmp_l(const wchar_t *, const wchar_t *, size_t, locale_t);
#endif

#endif
