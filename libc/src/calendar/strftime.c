/* strftime in the C locale, with GNU's flags (_ - 0 ^ #), widths and extra letters. */
#include "calendar/calendar.h"
#include <string.h>

struct output {
    char *text;
    size_t length, size; /* the length goes on growing when the text no longer fits */
};

struct directive {
    char padding; /* one of _ - 0, or zero for the letter's own */
    bool upper, lower, other_case;
    long width;
};

const char *__compound_time_format(char letter)
{
    switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D': case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T': case 'X': return "%H:%M:%S";
    default: return NULL;
    }
}

static void repeat(struct output *output, char character, long count)
{
    for (; count > 0 && output->length <= output->size; count--, output->length++)
        if (output->length < output->size)
            output->text[output->length] = character;
}

static void put_text(struct output *output, struct directive directive, const char *text, size_t limit)
{
    size_t length = smaller(strlen(text), limit);
    repeat(output, directive.padding == '0' ? '0' : ' ', directive.width - (long)length);
    for (size_t i = 0; i < length; i++) {
        char lower = text[i] | 0x20;
        bool changes = (directive.upper || directive.lower) && lower >= 'a' && lower <= 'z';
        repeat(output, !changes ? text[i] : directive.lower ? lower : lower - 0x20, 1);
    }
}

static void put_number(struct output *output, struct directive directive, long number, int width, char padding)
{
    char digits[24];
    int count = 0;
    for (unsigned long rest = number < 0 ? -number : number; rest != 0 || count == 0; rest /= 10)
        digits[count++] = '0' + rest % 10;
    padding = directive.padding ? directive.padding : padding;
    long missing = (padding == '-' || directive.width > width ? directive.width : width) - count - (number < 0);
    repeat(output, ' ', padding == '0' ? 0 : missing);
    repeat(output, '-', number < 0);
    repeat(output, '0', padding == '0' ? missing : 0);
    while (count > 0)
        repeat(output, digits[--count], 1);
}

/* In ISO 8601, a week belongs to the year that has its Thursday. */
static int iso_week(const struct tm *tm, long *year)
{
    long thursday = tm->tm_yday - floor_modulo(tm->tm_wday - 1L, 7) + 3;
    if (thursday < 0)
        thursday += 365 + is_leap_year(--*year);
    else if (thursday >= 365 + is_leap_year(*year))
        thursday -= 365 + is_leap_year((*year)++);
    return thursday / 7 + 1;
}

/* Returns the usual number of digits, or 0 if the letter stands for no number. */
static int numeric_field(char letter, const struct tm *tm, long *number)
{
    long year = tm->tm_year + 1900L;
    switch (letter) {
    case 'C': *number = floor_divide(year, 100); return 1;
    case 'd': case 'e': *number = tm->tm_mday; return 2;
    case 'g': iso_week(tm, &year); *number = floor_modulo(year, 100); return 2;
    case 'G': iso_week(tm, &year); *number = year; return 1;
    case 'H': case 'k': *number = tm->tm_hour; return 2;
    case 'I': case 'l': *number = (tm->tm_hour + 11L) % 12 + 1; return 2;
    case 'j': *number = tm->tm_yday + 1L; return 3;
    case 'm': *number = tm->tm_mon + 1L; return 2;
    case 'M': *number = tm->tm_min; return 2;
    case 's': *number = mktime((struct tm[]){*tm}); return 1;
    case 'S': *number = tm->tm_sec; return 2;
    case 'u': *number = (tm->tm_wday + 6L) % 7 + 1; return 1;
    case 'U': *number = (tm->tm_yday + 7L - tm->tm_wday) / 7; return 2;
    case 'V': *number = iso_week(tm, &year); return 2;
    case 'w': *number = tm->tm_wday; return 1;
    case 'W': *number = (tm->tm_yday + 7L - (tm->tm_wday + 6L) % 7) / 7; return 2;
    case 'y': *number = floor_modulo(year, 100); return 2;
    case 'Y': *number = year; return 1;
    default: return 0;
    }
}

static const char *text_field(char letter, const struct tm *tm)
{
    switch (letter) {
    case 'a': case 'A': return (unsigned)tm->tm_wday < 7 ? __day_names[tm->tm_wday] : "?";
    case 'b': case 'B': case 'h': return (unsigned)tm->tm_mon < 12 ? __month_names[tm->tm_mon] : "?";
    case 'p': case 'P': return tm->tm_hour < 12 ? "AM" : "PM";
    case 'n': return "\n";
    case 't': return "\t";
    case '%': return "%";
    case 'Z':
        if (tm->tm_zone && *tm->tm_zone)
            return tm->tm_zone;
        __update_zone();
        return tm->tm_isdst < 0 ? "" : tzname[tm->tm_isdst > 0];
    default: return NULL;
    }
}

static bool put_field(struct output *output, struct directive directive, char letter, const struct tm *tm)
{
    long number;
    int digits = numeric_field(letter, tm, &number);
    const char *text = text_field(letter, tm);
    if (digits > 0) {
        put_number(output, directive, number, digits, strchr("ekls", letter) ? '_' : '0');
    } else if (text) {
        directive.upper |= directive.other_case;
        directive.lower = letter == 'P' || (directive.other_case && (letter == 'p' || letter == 'Z'));
        put_text(output, directive, text, strchr("abh", letter) ? 3 : -1);
    } else if (letter == 'z' && tm->tm_isdst >= 0) {
        long minutes = (tm->tm_gmtoff < 0 ? -tm->tm_gmtoff : tm->tm_gmtoff) / 60;
        repeat(output, tm->tm_gmtoff < 0 ? '-' : '+', 1);
        put_number(output, directive, minutes / 60 * 100 + minutes % 60, 4, '0');
    } else if (__compound_time_format(letter)) {
        char part[96];
        put_text(output, directive, strftime(part, sizeof part, __compound_time_format(letter), tm) ? part : "", -1);
    } else {
        return letter == 'z';
    }
    return true;
}

size_t strftime(char *text, size_t size, const char *format, const struct tm *tm)
{
    struct output output = {text, 0, size};
    while (*format) {
        const char *start = format;
        if (*format++ != '%') {
            repeat(&output, *start, 1);
            continue;
        }
        struct directive directive = {0};
        for (; *format && strchr("_-0^#", *format); format++) {
            if (*format == '^')
                directive.upper = true;
            else if (*format == '#')
                directive.other_case = true;
            else
                directive.padding = *format;
        }
        for (; (unsigned)*format - '0' < 10; format++)
            directive.width = smaller(directive.width * 10 + (*format - '0'), 1ul << 31);
        format += *format == 'E' || *format == 'O';
        if (!*format || !put_field(&output, directive, *format++, tm))
            put_text(&output, directive, start, format - start);
    }
    repeat(&output, 0, 1);
    return output.length <= size ? output.length - 1 : 0;
}
