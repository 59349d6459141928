#ifndef _STRING_H
#define _STRING_H

#include <features.h>
#include <bits/size.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);

size_t strlen(const char *);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strstr(const char *, const char *);
char *strtok(char *, const char *);
char *strerror(int);

#if defined __USE_XOPEN2K8 || defined __USE_XSI || __STDC_VERSION__ > 201710L
char *strdup(const char *);
char *strndup(const char *, size_t);
#endif

#if defined __USE_XSI || __STDC_VERSION__ > 201710L
void *memccpy(void *, const void *, int, size_t);
#endif

#ifdef __USE_POSIX
char *strtok_r(char *, const char *, char **);
#ifdef __USE_GNU
char *strerror_r(int, char *, size_t);
#else
int __xpg_strerror_r(int, char *, size_t);
#define strerror_r __xpg_strerror_r
#endif
#endif

#ifdef __USE_XOPEN2K8
size_t strnlen(const char *, size_t);
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
char *strsignal(int);
#endif

#ifdef __USE_MISC
#include <strings.h>
char *strsep(char **, const char *);
void explicit_bzero(void *, size_t);
#endif

#ifdef __USE_GNU
void *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t);
void *rawmemchr(const void *, int);
void *memmem(const void *, size_t, const void *, size_t);
char *strchrnul(const char *, int);
char *strcasestr(const char *, const char *);
int strverscmp(const char *, const char *);
#ifndef basename
char *basename(const char *);
#endif
#define strdupa(text) ({ const char *__text = (text); strcpy(__builtin_alloca(strlen(__text) + 1), __text); })
#define strndupa(text, limit) \
    ({ const char *__text = (text); size_t __length = strnlen(__text, limit); \
       char *__copy = __builtin_alloca(__length + 1); __copy[__length] = 0; (char *)memcpy(__copy, __text, __length); })
#endif

#ifdef __USE_XOPEN2K8
#include <bits/locale.h>
int strcoll_l(const char *, const char *, locale_t);
size_t strxfrm_l(char *, const char *, size_t, locale_t);
char *strerror_l(int, locale_t);
#endif

#endif
