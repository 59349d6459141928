/* The Gregorian calendar and the local time zone. Days and seconds count from the start of 1970. */
#ifndef CALENDAR_CALENDAR_H
#define CALENDAR_CALENDAR_H

#include "internal/libc.h"
#include <time.h>

enum { HOUR = 3600, DAY = 86400 };

extern const char __day_names[7][10];
extern const char __month_names[12][10];

static inline long floor_divide(long dividend, long divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static inline long floor_modulo(long dividend, long divisor)
{
    return dividend - floor_divide(dividend, divisor) * divisor;
}

static inline bool is_leap_year(long year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline int weekday_of(long day)
{
    return floor_modulo(day + 4, 7);
}

/* The first day of a month. January is 0, and months outside the year carry into it. */
long __month_start(long year, long month);
long __year_of(long day);

/* Fills in the date and time of day, or fails with EOVERFLOW. */
struct tm *__split_time(long seconds, struct tm *);

/* The inverse, for fields in any range. */
long __join_time(const struct tm *);

struct zone_state {
    long offset; /* seconds east of Greenwich */
    bool is_summer;
    const char *name;
};

/* Looks at TZ again, and loads the zone if it has changed. */
void __update_zone(void);
struct zone_state __zone_at(long seconds);

/* The format that a strftime or strptime letter such as D stands for, or NULL. */
const char *__compound_time_format(char letter);

#endif
