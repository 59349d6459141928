#ifndef _ERR_H
#define _ERR_H

#include <features.h>
#include <bits/va_list.h>

void warn(const char *, ...) __PRINTF(1, 2);
void warnx(const char *, ...) __PRINTF(1, 2);
void vwarn(const char *, __VA_LIST);
void vwarnx(const char *, __VA_LIST);
void err(int, const char *, ...) __PRINTF(2, 3) __NORETURN;
void errx(int, const char *, ...) __PRINTF(2, 3) __NORETURN;
void verr(int, const char *, __VA_LIST) __NORETURN;
void verrx(int, const char *, __VA_LIST) __NORETURN;

#endif
