#ifndef _SYS_TIME_H
#define _SYS_TIME_H

#include <features.h>
#include <sys/select.h>

struct itimerval {
    struct timeval it_interval, it_value;
};

#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2

int gettimeofday(struct timeval *, void *);
int getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *, struct itimerval *);
int utimes(const char *, const struct timeval[2]);

#ifdef __USE_MISC
struct timezone {
    int tz_minuteswest, tz_dsttime;
};

int settimeofday(const struct timeval *, const struct timezone *);
int futimes(int, const struct timeval[2]);
int lutimes(const char *, const struct timeval[2]);

#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#define timercmp(a, b, op) ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec op (b)->tv_usec : (a)->tv_sec op (b)->tv_sec)
#define timeradd(a, b, sum) \
    ((void)((sum)->tv_sec = (a)->tv_sec + (b)->tv_sec, \
            ((sum)->tv_usec = (a)->tv_usec + (b)->tv_usec) >= 1000000 && ((sum)->tv_sec++, (sum)->tv_usec -= 1000000)))
#define timersub(a, b, rest) \
    ((void)((rest)->tv_sec = (a)->tv_sec - (b)->tv_sec, \
            ((rest)->tv_usec = (a)->tv_usec - (b)->tv_usec) < 0 && ((rest)->tv_sec--, (rest)->tv_usec += 1000000)))
#endif

#ifdef __USE_GNU
#define TIMEVAL_TO_TIMESPEC(from, to) ((void)((to)->tv_sec = (from)->tv_sec, (to)->tv_nsec = (from)->tv_usec * 1000))
#define TIMESPEC_TO_TIMEVAL(from, to) ((void)((to)->tv_sec = (from)->tv_sec, (to)->tv_usec = (from)->tv_nsec / 1000))
#endif

#endif
