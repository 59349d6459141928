/* localtime, mktime, strftime and strptime in zones given by rules and, where the host has them, by files. */
#include "random.h"
#include <time.h>

static void print_fields(const struct tm *tm)
{
    printf("%d-%d-%d %d:%d:%d weekday %d day %d summer %d offset %ld\n", tm->tm_year, tm->tm_mon, tm->tm_mday,
           tm->tm_hour, tm->tm_min, tm->tm_sec, tm->tm_wday, tm->tm_yday, tm->tm_isdst, tm->tm_gmtoff);
}

static void format_and_parse(const struct tm *tm)
{
    static const char *const flags[] = {"", "", "", "_", "-", "0", "^", "#", "6", "_6", "012"};
    static const char *const formats[] = {"%c", "%F %T", "%D %r", "%Y %j", "%C%y %U %a", "%Y %W %u", "%e %B %Y %R %z"};
    static const char letters[] = "aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYZ%";
    char format[16], text[80];
    const char *flag = PICK(flags);
    char letter = letters[below(sizeof letters - 1)];
    sprintf(format, "<%%%s%c>%%z", letter == 's' ? "" : flag, letter); /* glibc puts zeros before %s's sign */
    size_t length = strftime(text, below(9) ? sizeof text : 12, format, tm);
    printf("%s %zu %s\n", format, length, length ? text : "");

    const char *both_ways = PICK(formats);
    struct tm parsed = {0};
    strftime(text, sizeof text, both_ways, tm);
    char *end = strptime(text, both_ways, &parsed);
    printf("%s %s %d\n", both_ways, text, end ? (int)(end - text) : -1);
    if (end)
        print_fields(&parsed);
}

int main(int argc, char **argv)
{
    static const char *const zones[] = {
        "UTC0", "CET-1CEST,M3.5.0,M10.5.0/3", "<+0545>-5:45", "NZST-12NZDT,M9.5.0,M4.1.0/3", "AAA3BBB,J60/1:30,300/-1",
        "America/New_York", ":Europe/London", "Australia/Sydney", "Asia/Kolkata", "America/Sao_Paulo",
    };
    for (size_t zone = 0; zone < COUNT_OF(zones); zone++) {
        if (zone == 5 && !fopen("/usr/share/zoneinfo/UTC", "r"))
            break;
        setenv("TZ", zones[zone], 1);
        tzset();
        printf("%s %s %ld %d\n", zones[zone], tzname[0], timezone, daylight);
        for (int round = atoi(argv[1]) / 10; round > 0; round--) {
            /* glibc applies no rule before 1970. */
            time_t time = next_random() % 8000000000 - (zone < 5 ? -40000000 : 4000000000);
            struct tm tm = *localtime(&time);
            printf("%ld %s %s", time, tm.tm_zone, ctime(&time));
            print_fields(&tm);
            format_and_parse(&tm);
            tm.tm_mon += below(40) - 20;
            tm.tm_mday += below(200) - 100;
            tm.tm_hour = 8 + below(10); /* glibc's choice in a repeated hour depends on its earlier calls */
            tm.tm_sec += below(4000) - 2000;
            tm.tm_isdst = zone < 5 ? below(3) - 1 : -1;
            tm.tm_year += 2;
            printf("%ld ", mktime(&tm));
            print_fields(&tm);
            time = (long)next_random() >> (7 + below(40));
            if (gmtime_r(&time, &tm)) {
                printf("%ld ", timegm(&tm) - time);
                print_fields(&tm);
            }
        }
    }
}
