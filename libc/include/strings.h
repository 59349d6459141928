#ifndef _STRINGS_H
#define _STRINGS_H

#include <features.h>
#include <bits/size.h>

int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
int ffs(int);

#if defined __USE_MISC || !defined __USE_XOPEN2K8
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
char *index(const char *, int);
char *rindex(const char *, int);
#endif

#ifdef __USE_MISC
int ffsl(long);
int ffsll(long long);
#endif

#ifdef __USE_XOPEN2K8
#include <bits/locale.h>
int strcasecmp_l(const char *, const char *, locale_t);
int strncasecmp_l(const char *, const char *, size_t, locale_t);
#endif

#endif
