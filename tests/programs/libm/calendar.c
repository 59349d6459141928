#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void show(const struct tm *tm)
{
    char text[100];
    strftime(text, sizeof text, "%a %F %T %Z %z, day %j, week %G-%V", tm);
    puts(text);
}

int main(void)
{
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    time_t times[] = {0, -1, 951782400, 1616893199, 1616893200, 1635641999, 1635642000, 1609459200, 253402300799};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        show(gmtime(&times[i]));
        struct tm tm = *localtime(&times[i]);
        show(&tm);
        printf("%g\n", difftime(mktime(&tm), times[i]));
    }
    printf("%s %s %ld %d %s", tzname[0], tzname[1], timezone, daylight, ctime(&times[2]));

    struct tm skipped = {.tm_year = 121, .tm_mon = 2, .tm_mday = 28, .tm_hour = 2, .tm_min = 30, .tm_isdst = -1};
    mktime(&skipped);
    show(&skipped);
    struct tm parsed = {0};
    puts(strptime("29 feb 2024 11:05 pm!", "%d %B %Y %I:%M %p", &parsed));
    parsed.tm_mday += 400;
    printf("%ld\n", timegm(&parsed));
    show(&parsed);
    printf("%d\n", gmtime(&(time_t){1L << 62}) == NULL);
}
