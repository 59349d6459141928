/* Reading clocks, sleeping and timers. */
#include "internal/syscall.h"
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

typedef int clock_reader(clockid_t, struct timespec *);

static int ask_kernel(clockid_t clock, struct timespec *now)
{
    return sys(SYS_clock_gettime, clock, now);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    static clock_reader *read_clock;
    if (unlikely(!read_clock)) {
        clock_reader *direct = __vdso_function("__vdso_clock_gettime");
        read_clock = direct ? direct : ask_kernel;
    }
    return __syscall_result(read_clock(clock, now));
}

int clock_getres(clockid_t clock, struct timespec *resolution)
{
    return sys_or_fail(SYS_clock_getres, clock, resolution);
}

int clock_settime(clockid_t clock, const struct timespec *now)
{
    return sys_or_fail(SYS_clock_settime, clock, now);
}

int settimeofday(const struct timeval *now, const struct timezone *zone)
{
    return sys_or_fail(SYS_settimeofday, now, zone);
}

int ftime(struct timeb *result)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *result = (struct timeb){now.tv_sec, now.tv_nsec / 1000000};
    return 0;
}

int timespec_getres(struct timespec *resolution, int base)
{
    return base == TIME_UTC && clock_getres(CLOCK_REALTIME, resolution) == 0 ? base : 0;
}

int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

time_t time(time_t *result)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (result)
        *result = now.tv_sec;
    return now.tv_sec;
}

clock_t clock(void)
{
    struct timespec used;
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) < 0)
        return -1;
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

int gettimeofday(struct timeval *now, void *zone)
{
    if (zone || !now)
        return sys_or_fail(SYS_gettimeofday, now, zone);
    struct timespec precise = {0};
    int result = clock_gettime(CLOCK_REALTIME, &precise);
    *now = (struct timeval){precise.tv_sec, precise.tv_nsec / 1000};
    return result;
}

clock_t times(struct tms *used)
{
    return sys_or_fail(SYS_times, used);
}

int nanosleep(const struct timespec *duration, struct timespec *left)
{
    return sys_waiting(SYS_nanosleep, duration, left);
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    return -__syscall_waiting(WIDEN(SYS_clock_nanosleep, clock, flags, time, left));
}

unsigned sleep(unsigned seconds)
{
    struct timespec left = {seconds};
    return nanosleep(&left, &left) < 0 ? left.tv_sec : 0;
}

static struct timeval from_microseconds(useconds_t count)
{
    return (struct timeval){count / 1000000, count % 1000000};
}

int usleep(useconds_t microseconds)
{
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000L}, NULL);
}

int pause(void)
{
    return sys_waiting(SYS_pause);
}

unsigned alarm(unsigned seconds)
{
    return sys(SYS_alarm, seconds);
}

int getitimer(int which, struct itimerval *value)
{
    return sys_or_fail(SYS_getitimer, which, value);
}

int setitimer(int which, const struct itimerval *value, struct itimerval *old)
{
    return sys_or_fail(SYS_setitimer, which, value, old);
}

useconds_t ualarm(useconds_t first, useconds_t interval)
{
    struct itimerval timer = {from_microseconds(interval), from_microseconds(first)}, old;
    return setitimer(ITIMER_REAL, &timer, &old) < 0 ? -1 : old.it_value.tv_sec * 1000000 + old.it_value.tv_usec;
}

int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
    int id;
    if (event && event->sigev_notify != SIGEV_SIGNAL && event->sigev_notify != SIGEV_NONE)
        return __fail(ENOTSUP);
    if (sys_or_fail(SYS_timer_create, clock, event, &id) < 0)
        return -1;
    *timer = (timer_t)(long)id;
    return 0;
}

int timer_delete(timer_t timer)
{
    return sys_or_fail(SYS_timer_delete, timer);
}

int timer_getoverrun(timer_t timer)
{
    return sys_or_fail(SYS_timer_getoverrun, timer);
}

int timer_gettime(timer_t timer, struct itimerspec *value)
{
    return sys_or_fail(SYS_timer_gettime, timer, value);
}

int timer_settime(timer_t timer, int flags, const struct itimerspec *value, struct itimerspec *old)
{
    return sys_or_fail(SYS_timer_settime, timer, flags, value, old);
}
