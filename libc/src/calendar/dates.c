/* Between seconds and dates, with no time zone. */
#include "calendar/calendar.h"
#include <errno.h>
#include <stdio.h>

const char __day_names[7][10] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
const char __month_names[12][10] = {"January", "February", "March",     "April",   "May",      "June",
                                    "July",    "August",   "September", "October", "November", "December"};

static int days_before(int month, bool leap)
{
    static const short in_common_year[12] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    return in_common_year[month] + (leap && month > 1);
}

long __month_start(long year, long month)
{
    enum { LEAP_DAYS_BEFORE_1970 = 477 };
    year += floor_divide(month, 12);
    long leap_days = floor_divide(year - 1, 4) - floor_divide(year - 1, 100) + floor_divide(year - 1, 400);
    long new_year = (year - 1970) * 365 + leap_days - LEAP_DAYS_BEFORE_1970;
    return new_year + days_before(floor_modulo(month, 12), is_leap_year(year));
}

long __year_of(long day)
{
    enum { DAYS_IN_400_YEARS = 146097 };
    long year = 1970 + floor_divide((day + 2) * 400, DAYS_IN_400_YEARS); /* right, or one too many */
    return year - (__month_start(year, 0) > day);
}

struct tm *__split_time(long seconds, struct tm *tm)
{
    long day = floor_divide(seconds, DAY);
    long year = __year_of(day);
    if (year - 1900 != (int)(year - 1900)) {
        errno = EOVERFLOW;
        return NULL;
    }
    int time_of_day = seconds - day * DAY;
    tm->tm_sec = time_of_day % 60;
    tm->tm_min = time_of_day / 60 % 60;
    tm->tm_hour = time_of_day / HOUR;
    tm->tm_year = year - 1900;
    tm->tm_wday = weekday_of(day);
    tm->tm_yday = day - __month_start(year, 0);
    bool leap = is_leap_year(year);
    int month = tm->tm_yday / 31;
    tm->tm_mon = month + (month < 11 && days_before(month + 1, leap) <= tm->tm_yday);
    tm->tm_mday = tm->tm_yday - days_before(tm->tm_mon, leap) + 1;
    return tm;
}

long __join_time(const struct tm *tm)
{
    long day = __month_start(tm->tm_year + 1900L, tm->tm_mon) + tm->tm_mday - 1;
    return day * DAY + (long)tm->tm_hour * HOUR + tm->tm_min * 60L + tm->tm_sec;
}

static struct tm *split_in_zone(long seconds, struct zone_state zone, struct tm *tm)
{
    if (!__split_time((unsigned long)seconds + zone.offset, tm))
        return NULL;
    tm->tm_isdst = zone.is_summer;
    tm->tm_gmtoff = zone.offset;
    tm->tm_zone = zone.name;
    return tm;
}

static struct tm shared_result;

struct tm *gmtime_r(const time_t *time, struct tm *tm)
{
    return split_in_zone(*time, (struct zone_state){0, false, "GMT"}, tm);
}

struct tm *gmtime(const time_t *time)
{
    return gmtime_r(time, &shared_result);
}

ALIAS(mktime, timelocal);

time_t timegm(struct tm *tm)
{
    time_t time = __join_time(tm);
    return gmtime_r(&time, tm) ? time : -1;
}

struct tm *localtime_r(const time_t *time, struct tm *tm)
{
    __update_zone();
    return split_in_zone(*time, __zone_at(*time), tm);
}

struct tm *localtime(const time_t *time)
{
    return localtime_r(time, &shared_result);
}

/* The offset of the nearest summer or winter time. If there is none, the two are taken to be an hour apart. */
static long offset_of_season(long time, bool summer)
{
    for (long distance = 7 * DAY; distance < 3000L * DAY; distance += 7 * DAY) {
        for (int side = -1; side <= 1; side += 2) {
            struct zone_state zone = __zone_at(time + side * distance);
            if (zone.is_summer == summer)
                return zone.offset;
        }
    }
    return __zone_at(time).offset + (summer ? HOUR : -HOUR);
}

/* When clocks change, a local time may happen twice or never. Unless tm_isdst decides, it is read by the earlier
 * clock. */
time_t mktime(struct tm *tm)
{
    __update_zone();
    long local = __join_time(tm);
    long offsets[2] = {__zone_at(local - DAY).offset, __zone_at(local + DAY).offset};
    long offset = offsets[0];
    bool found = false;
    for (int i = 0; i < 2 && !found; i++) {
        struct zone_state zone = __zone_at(local - offsets[i]);
        if (zone.offset == offsets[i]) {
            offset = zone.offset;
            found = tm->tm_isdst < 0 || zone.is_summer == (tm->tm_isdst > 0);
        }
    }
    if (!found && tm->tm_isdst >= 0)
        offset = offset_of_season(local - offset, tm->tm_isdst > 0);
    time_t time = local - offset;
    return split_in_zone(time, __zone_at(time), tm) ? time : -1;
}

static char *describe(const struct tm *tm, char *text, size_t size)
{
    if (!tm)
        return NULL;
    const char *day = (unsigned)tm->tm_wday < 7 ? __day_names[tm->tm_wday] : "???";
    const char *month = (unsigned)tm->tm_mon < 12 ? __month_names[tm->tm_mon] : "???";
    size_t length = snprintf(text, size, "%.3s %.3s%3d %.2d:%.2d:%.2d %ld\n", day, month, tm->tm_mday, tm->tm_hour,
                             tm->tm_min, tm->tm_sec, tm->tm_year + 1900L);
    if (length < size)
        return text;
    errno = EOVERFLOW;
    return NULL;
}

char *asctime(const struct tm *tm)
{
    static char text[72];
    return describe(tm, text, sizeof text);
}

char *asctime_r(const struct tm *tm, char *text)
{
    return describe(tm, text, 26);
}

char *ctime(const time_t *time)
{
    return asctime(localtime(time));
}

char *ctime_r(const time_t *time, char *text)
{
    struct tm tm;
    return asctime_r(localtime_r(time, &tm), text);
}
