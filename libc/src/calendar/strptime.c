/* strptime in the C locale. Some fields only make sense together, so those are applied once all are read. */
#include "calendar/calendar.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ABSENT = -1 };

struct reading {
    const char *text;
    struct tm *tm;
    int century, short_year, week, first_weekday;
    bool twelve_hours, afternoon, has_date, has_month, has_day, has_weekday, has_year_day;
};

static void skip_spaces(struct reading *reading)
{
    while (isspace((unsigned char)*reading->text))
        reading->text++;
}

/* Stores a number from `least` to `most`, plus `bias`. Takes no digit that would surely make it too large. */
static bool read_number(struct reading *reading, int least, int most, int bias, int *field)
{
    skip_spaces(reading);
    if (!isdigit((unsigned char)*reading->text))
        return false;
    int number = 0;
    for (int room = most; room > 0 && number * 10 <= most && isdigit((unsigned char)*reading->text); room /= 10)
        number = number * 10 + (*reading->text++ - '0');
    if (number < least || number > most)
        return false;
    *field = number + bias;
    return true;
}

static bool read_word(struct reading *reading, const char *word, size_t length)
{
    if (strncasecmp(reading->text, word, length) != 0)
        return false;
    reading->text += length;
    return true;
}

static bool read_name(struct reading *reading, const char names[][10], int count, int *field)
{
    for (int i = 0; i < count; i++) {
        if (read_word(reading, names[i], strlen(names[i])) || read_word(reading, names[i], 3)) {
            *field = i;
            return true;
        }
    }
    return false;
}

/* Z, or a sign and hh, hhmm or hh:mm. */
static bool read_offset(struct reading *reading)
{
    skip_spaces(reading);
    char sign = *reading->text++;
    int hours = 0, minutes = 0;
    if (sign != 'Z') {
        const char *start = reading->text;
        if ((sign != '+' && sign != '-') || !read_number(reading, 0, 99, 0, &hours) || reading->text != start + 2)
            return false;
        reading->text += *reading->text == ':' && isdigit((unsigned char)reading->text[1]);
        if (isdigit((unsigned char)*reading->text) && !read_number(reading, 0, 59, 0, &minutes))
            return false;
    }
    reading->tm->tm_gmtoff = (sign == '-' ? -1 : 1) * (hours * HOUR + minutes * 60);
    return true;
}

static bool read_format(struct reading *reading, const char *format);

static bool read_field(struct reading *reading, char letter)
{
    struct tm *tm = reading->tm;
    int unused;
    reading->has_date |= strchr("bBhCdemyY", letter) != NULL;
    reading->has_month |= strchr("bBhm", letter) != NULL;
    reading->has_day |= letter == 'd' || letter == 'e';
    reading->has_weekday |= strchr("aAuw", letter) != NULL;
    reading->has_year_day |= letter == 'j';
    switch (letter) {
    case 'a': case 'A': return read_name(reading, __day_names, 7, &tm->tm_wday);
    case 'b': case 'B': case 'h': return read_name(reading, __month_names, 12, &tm->tm_mon);
    case 'C': return read_number(reading, 0, 99, 0, &reading->century);
    case 'd': case 'e': return read_number(reading, 1, 31, 0, &tm->tm_mday);
    case 'g': case 'V': return read_number(reading, 0, 99, 0, &unused);
    case 'G': return read_number(reading, 0, 9999, 0, &unused);
    case 'j': return read_number(reading, 1, 366, -1, &tm->tm_yday);
    case 'm': return read_number(reading, 1, 12, -1, &tm->tm_mon);
    case 'M': return read_number(reading, 0, 59, 0, &tm->tm_min);
    case 'S': return read_number(reading, 0, 61, 0, &tm->tm_sec);
    case 'w': return read_number(reading, 0, 6, 0, &tm->tm_wday);
    case 'y': return read_number(reading, 0, 99, 0, &reading->short_year);
    case 'z': return read_offset(reading);
    case 'n': case 't': return read_format(reading, " ");
    case '%': return *reading->text++ == '%';
    case 'H': case 'k': case 'I': case 'l':
        reading->twelve_hours = letter == 'I' || letter == 'l';
        return read_number(reading, reading->twelve_hours, reading->twelve_hours ? 12 : 23, 0, &tm->tm_hour);
    case 'p':
        reading->afternoon = read_word(reading, "PM", 2);
        return reading->afternoon || read_word(reading, "AM", 2);
    case 's':
        return isdigit((unsigned char)*reading->text)
            && localtime_r(&(time_t){strtol(reading->text, (char **)&reading->text, 10)}, tm);
    case 'u':
        if (!read_number(reading, 1, 7, 0, &tm->tm_wday))
            return false;
        tm->tm_wday %= 7;
        return true;
    case 'U': case 'W':
        reading->first_weekday = letter == 'W';
        return read_number(reading, 0, 53, 0, &reading->week);
    case 'Y':
        reading->short_year = ABSENT;
        return read_number(reading, 0, 9999, -1900, &tm->tm_year);
    case 'Z':
        skip_spaces(reading);
        reading->text += strcspn(reading->text, " \t\n\v\f\r");
        return true;
    default:
        return __compound_time_format(letter) && read_format(reading, __compound_time_format(letter));
    }
}

static bool read_format(struct reading *reading, const char *format)
{
    for (; *format; format++) {
        if (isspace((unsigned char)*format)) {
            skip_spaces(reading);
        } else if (*format == '%') {
            format += 1 + strspn(format + 1, "_-^#0123456789EO");
            if (!*format || !read_field(reading, *format))
                return false;
        } else if (*reading->text++ != *format) {
            return false;
        }
    }
    return true;
}

static void complete_date(struct reading *reading)
{
    struct tm *tm = reading->tm;
    long new_year = __month_start(tm->tm_year + 1900L, 0);
    bool has_week = reading->week != ABSENT && reading->has_weekday;
    if (has_week && !reading->has_year_day) {
        int first_week = floor_modulo(reading->first_weekday - weekday_of(new_year), 7);
        tm->tm_yday = first_week + 7 * (reading->week - 1) + floor_modulo(tm->tm_wday - reading->first_weekday, 7);
    }
    struct tm date;
    bool uses_year_day = has_week || (reading->has_year_day && reading->has_date);
    if (uses_year_day && __split_time((new_year + tm->tm_yday) * DAY, &date)) {
        tm->tm_mon = reading->has_month ? tm->tm_mon : date.tm_mon;
        tm->tm_mday = reading->has_day ? tm->tm_mday : date.tm_mday;
    }
    if (reading->has_date && (unsigned)tm->tm_mon < 12) {
        long day = __month_start(tm->tm_year + 1900L, tm->tm_mon) + tm->tm_mday - 1;
        tm->tm_wday = reading->has_weekday ? tm->tm_wday : weekday_of(day);
        tm->tm_yday = reading->has_year_day || has_week ? tm->tm_yday : day - new_year;
    }
}

char *strptime(const char *text, const char *format, struct tm *tm)
{
    struct reading reading = {.text = text, .tm = tm, .century = ABSENT, .short_year = ABSENT, .week = ABSENT};
    if (!read_format(&reading, format))
        return NULL;
    if (reading.twelve_hours)
        tm->tm_hour = tm->tm_hour % 12 + 12 * reading.afternoon;
    if (reading.century != ABSENT)
        tm->tm_year = (reading.century - 19) * 100 + (reading.short_year == ABSENT ? 0 : reading.short_year);
    else if (reading.short_year != ABSENT)
        tm->tm_year = reading.short_year + (reading.short_year < 69 ? 100 : 0);
    complete_date(&reading);
    return (char *)reading.text;
}
