#ifndef _TIME_H
#define _TIME_H

#include <features.h>
#include <bits/size.h>
#include <bits/timespec.h>

typedef long time_t, clock_t;

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define TIME_UTC 1

clock_t clock(void);
time_t time(time_t *);
double difftime(time_t, time_t);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#ifdef __USE_ISOC11
int timespec_get(struct timespec *, int);
#endif

#if defined __USE_POSIX || __STDC_VERSION__ > 201710L
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime_r(const time_t *, struct tm *);
#endif

#ifdef __USE_POSIX
typedef int clockid_t, pid_t;
typedef void *timer_t;
struct sigevent;

struct itimerspec {
    struct timespec it_interval, it_value;
};

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define TIMER_ABSTIME 1

extern char *tzname[2];
void tzset(void);
char *asctime_r(const struct tm *, char *);
char *ctime_r(const time_t *, char *);
int nanosleep(const struct timespec *, struct timespec *);
int clock_getres(clockid_t, struct timespec *);
int clock_gettime(clockid_t, struct timespec *);
int clock_settime(clockid_t, const struct timespec *);
int clock_nanosleep(clockid_t, int, const struct timespec *, struct timespec *);
int timer_create(clockid_t, struct sigevent *, timer_t *);
int timer_delete(timer_t);
int timer_gettime(timer_t, struct itimerspec *);
int timer_settime(timer_t, int, const struct itimerspec *, struct itimerspec *);
int timer_getoverrun(timer_t);
#endif

#ifdef __USE_XSI
extern int daylight;
extern long timezone;
#endif

#ifdef __USE_XOPEN
char *strptime(const char *, const char *, struct tm *);
#endif

#if defined __USE_MISC || __STDC_VERSION__ > 201710L
time_t timegm(struct tm *);
#endif

#if defined __USE_GNU || __STDC_VERSION__ > 201710L
int timespec_getres(struct timespec *, int);
#endif

#ifdef __USE_MISC
time_t timelocal(struct tm *);
#endif

#ifdef __USE_XOPEN2K8
#include <bits/locale.h>
size_t strftime_l(char *, size_t, const char *, const struct tm *, locale_t);
#endif

#endif
