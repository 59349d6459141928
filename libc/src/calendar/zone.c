/* The local time zone: a TZif file (RFC 8536) named by TZ, or a POSIX rule such as "CET-1CEST,M3.5.0,M10.5.0/3".
 * A file lists past changes of the clock and ends with such a rule for the future. Leap seconds are not counted. */
#include "calendar/calendar.h"
#include "internal/syscall.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE = 1 << 16, MAX_PATH = 512, HEADER_SIZE = 44, TYPE_SIZE = 6 };

/* When in the year the clock changes. */
struct change {
    char form; /* 'M' for month, week and weekday; 'J' for a day that skips February 29; 0 for a day counted from 0 */
    int month, week, day;
    long time;
};

static struct zone {
    bool has_rule;
    struct zone_state winter, summer; /* the summer has no name if there is none */
    struct change start, end;
    long change_count;
    const unsigned char *times, *type_indexes, *types, *names; /* parts of the file */
} zone;

static int zone_lock;

char *tzname[2] = {"GMT", "GMT"};
long timezone;
int daylight;

/* A copy that lasts, as a struct tm may point to its zone's name long after TZ has changed. */
static const char *intern(const char *text, size_t length)
{
    static struct name {
        struct name *next;
        char text[];
    } *names;
    for (struct name *name = names; name; name = name->next)
        if (strncmp(name->text, text, length) == 0 && name->text[length] == 0)
            return name->text;
    struct name *name = calloc(1, sizeof *name + length + 1);
    if (!name)
        return "";
    name->next = names;
    names = name;
    return memcpy(name->text, text, length);
}

static bool accept(const char **text, char character)
{
    return **text == character && ++*text;
}

static int parse_number(const char **text)
{
    int number = 0;
    for (; (unsigned)**text - '0' < 10 && number < 1000; ++*text)
        number = number * 10 + (**text - '0');
    return number;
}

/* [+-]hours[:minutes[:seconds]] */
static long parse_time(const char **text)
{
    bool negative = !accept(text, '+') && accept(text, '-');
    long seconds = parse_number(text) * HOUR;
    for (int unit = 60; unit > 0 && accept(text, ':'); unit /= 60)
        seconds += parse_number(text) * unit;
    return negative ? -seconds : seconds;
}

/* Three or more letters, or anything between < and >. */
static const char *parse_name(const char **text)
{
    bool quoted = accept(text, '<');
    const char *start = *text;
    while (quoted ? **text && **text != '>' : (unsigned)(**text | 0x20) - 'a' < 26)
        ++*text;
    size_t length = *text - start;
    return length >= 3 && (!quoted || accept(text, '>')) ? intern(start, length) : NULL;
}

static struct change parse_change(const char **text)
{
    struct change change = {0};
    change.form = accept(text, 'M') ? 'M' : accept(text, 'J') ? 'J' : 0;
    if (change.form == 'M') {
        change.month = parse_number(text);
        accept(text, '.');
        change.week = parse_number(text);
        accept(text, '.');
    }
    change.day = parse_number(text);
    change.time = accept(text, '/') ? parse_time(text) : 2 * HOUR;
    return change;
}

static void parse_rule(const char *text)
{
    const char *name = parse_name(&text);
    zone.has_rule = name != NULL;
    zone.winter = (struct zone_state){name ? -parse_time(&text) : 0, false, name ? name : "UTC"};
    if (!name || !(name = parse_name(&text)))
        return;
    long offset = *text && *text != ',' ? -parse_time(&text) : zone.winter.offset + HOUR;
    zone.summer = (struct zone_state){offset, true, name};
    if (!accept(&text, ','))
        text = "M3.2.0,M11.1.0";
    zone.start = parse_change(&text);
    accept(&text, ',');
    zone.end = parse_change(&text);
}

static long local_time_of(const struct change *change, long year)
{
    long day = __month_start(year, 0) + change->day;
    if (change->form == 'J')
        day += (change->day >= 60 && is_leap_year(year)) - 1;
    if (change->form == 'M') {
        long first = __month_start(year, change->month - 1);
        day = first + floor_modulo(change->day - weekday_of(first), 7) + 7 * (change->week - 1);
        if (day >= __month_start(year, change->month))
            day -= 7;
    }
    return day * DAY + change->time;
}

static struct zone_state apply_rule(long time)
{
    if (!zone.summer.name || time > 1L << 60 || time < -(1L << 60))
        return zone.winter;
    long year = __year_of(floor_divide(time + zone.winter.offset, DAY));
    long start = local_time_of(&zone.start, year) - zone.winter.offset;
    long end = local_time_of(&zone.end, year) - zone.summer.offset;
    bool is_summer = start <= end ? time >= start && time < end : time >= start || time < end;
    return is_summer ? zone.summer : zone.winter;
}

static long big_endian(const unsigned char *bytes, int size)
{
    unsigned long value = (signed char)bytes[0];
    for (int i = 1; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, TYPES, NAME_BYTES };

static size_t count_of(const unsigned char *header, int what)
{
    return (unsigned)big_endian(header + 20 + 4 * what, 4);
}

/* The size of a header and its data, or 0 if they are not all there. */
static size_t block_size(const unsigned char *header, size_t available, int time_size)
{
    if (available < HEADER_SIZE || memcmp(header, "TZif", 4) != 0)
        return 0;
    size_t size = HEADER_SIZE + count_of(header, CHANGES) * (time_size + 1) + count_of(header, TYPES) * TYPE_SIZE
                + count_of(header, NAME_BYTES) + count_of(header, LEAP_SECONDS) * (time_size + 4)
                + count_of(header, STANDARD_FLAGS) + count_of(header, UT_FLAGS);
    return size <= available ? size : 0;
}

static struct zone_state state_of_type(int index)
{
    const unsigned char *type = zone.types + index * TYPE_SIZE;
    const char *name = (const char *)zone.names + type[5];
    return (struct zone_state){big_endian(type, 4), type[4], intern(name, strlen(name))};
}

static bool load_file(const char *path)
{
    static unsigned char file[MAX_FILE + 257]; /* any name index finds a zero byte */
    long descriptor = sys(SYS_open, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    long length = sys(SYS_read, descriptor, file, MAX_FILE);
    sys(SYS_close, descriptor);
    if (length < 0)
        return false;
    file[length] = 0;

    /* The first block, with 32-bit times, is only for old readers. */
    size_t skipped = block_size(file, length, 4);
    const unsigned char *header = file + skipped;
    size_t size = skipped ? block_size(header, length - skipped, 8) : 0;
    if (size == 0 || count_of(header, TYPES) == 0)
        return false;
    size_t change_count = count_of(header, CHANGES);
    const unsigned char *type_indexes = header + HEADER_SIZE + 8 * change_count;
    for (size_t i = 0; i < change_count; i++)
        if (type_indexes[i] >= count_of(header, TYPES))
            return false;
    zone.change_count = change_count;
    zone.times = header + HEADER_SIZE;
    zone.type_indexes = type_indexes;
    zone.types = type_indexes + change_count;
    zone.names = zone.types + TYPE_SIZE * count_of(header, TYPES);
    const char *footer = (const char *)header + size;
    const char *rule = accept(&footer, '\n') ? footer : "";
    if (strchr(rule, '\n'))
        *strchr(rule, '\n') = 0;
    parse_rule(rule);
    if (!zone.has_rule)
        zone.winter = state_of_type(change_count ? type_indexes[change_count - 1] : 0);
    return true;
}

static void load_zone(const char *setting)
{
    zone = (struct zone){0};
    accept(&setting, ':');
    const char *folder = getenv("TZDIR");
    folder = *setting == '/' ? "" : folder && *folder ? folder : "/usr/share/zoneinfo";
    char path[MAX_PATH];
    bool is_path = *setting && strlen(folder) + strlen(setting) + 2 <= sizeof path;
    if (!is_path || !load_file(strcat(strcat(strcpy(path, folder), *folder ? "/" : ""), setting)))
        parse_rule(setting);

    const char *summer_name = zone.summer.name;
    for (long i = zone.change_count; i-- > 0 && !summer_name;)
        if (state_of_type(zone.type_indexes[i]).is_summer)
            summer_name = state_of_type(zone.type_indexes[i]).name;
    tzname[0] = (char *)zone.winter.name;
    tzname[1] = (char *)(summer_name ? summer_name : zone.winter.name);
    timezone = -zone.winter.offset;
    daylight = summer_name != NULL;
}

void __update_zone(void)
{
    static const char *loaded;
    const char *setting = getenv("TZ");
    if (!setting)
        setting = "/etc/localtime";
    lock(&zone_lock);
    if (!loaded || strcmp(loaded, setting) != 0) {
        loaded = intern(setting, strlen(setting));
        load_zone(setting);
    }
    unlock(&zone_lock);
}

ALIAS(__update_zone, tzset);

struct zone_state __zone_at(long time)
{
    lock(&zone_lock);
    long passed = 0;
    for (long limit = zone.change_count; passed < limit;) {
        long middle = (passed + limit) / 2;
        if (big_endian(zone.times + 8 * middle, 8) <= time)
            passed = middle + 1;
        else
            limit = middle;
    }
    struct zone_state state =
        passed == zone.change_count ? apply_rule(time) : state_of_type(passed ? zone.type_indexes[passed - 1] : 0);
    unlock(&zone_lock);
    return state;
}
