/* printf's engine: reads the format, fetches arguments, and converts everything except floats. */
#include "stdio/format.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { MOST_NUMBERED_ARGUMENTS = 256, NEXT_ARGUMENT = 0, NO_ARGUMENT = -1 };

enum argument_type { INT_ARGUMENT, LONG_ARGUMENT, DOUBLE_ARGUMENT, LONG_DOUBLE_ARGUMENT, NOTHING };

/* %[n$][flags][width][.precision][length]letter. Each `_argument` is NO_ARGUMENT, NEXT_ARGUMENT or the n of n$. */
struct directive {
    struct conversion conversion;
    int value_argument, width_argument, precision_argument;
    int bytes; /* of an integer, by its length modifier */
};

struct arguments {
    va_list next, first, numbered;
    const char *format;
};

void __sink_write(struct sink *sink, const char *data, size_t length)
{
    char *to = sink->next;
    sink->total += length;
    if (likely(length <= (size_t)(sink->end - to))) {
        sink->next = to + length;
        memcpy(to, data, length);
    } else {
        sink->overflow(sink, data, length);
    }
}

void __sink_fill(struct sink *sink, char byte, size_t count)
{
    char run[64];
    memset(run, byte, sizeof run);
    for (size_t length; (length = smaller(count, sizeof run)); count -= length)
        __sink_write(sink, run, length);
}

size_t __begin_field(struct sink *sink, const struct conversion *conversion, const char *prefix, size_t length)
{
    size_t prefix_length = 0, width = conversion->width;
    while (prefix[prefix_length])
        prefix_length++;
    size_t padding = width > prefix_length + length ? width - prefix_length - length : 0;
    if (padding && !(conversion->flags & (FLAG_LEFT | FLAG_ZERO)))
        __sink_fill(sink, ' ', padding);
    if (prefix_length)
        __sink_write(sink, prefix, prefix_length);
    if (padding && conversion->flags & FLAG_ZERO)
        __sink_fill(sink, '0', padding);
    return conversion->flags & FLAG_LEFT ? padding : 0;
}

static void write_field(struct sink *sink, const struct conversion *conversion, const char *prefix, size_t zeros,
                        const char *body, size_t length)
{
    size_t after = conversion->width || *prefix ? __begin_field(sink, conversion, prefix, zeros + length) : 0;
    if (zeros)
        __sink_fill(sink, '0', zeros);
    __sink_write(sink, body, length);
    if (after)
        __sink_fill(sink, ' ', after);
}

/* Writes the digits backwards from `end` and returns where they start. Zero has none. */
static char *digits_of(unsigned long value, char letter, char *end)
{
    int bits = (letter | 32) == 'x' ? 4 : letter == 'o' ? 3 : (letter | 32) == 'b' ? 1 : 0;
    if (bits) {
        const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
        for (; value; value >>= bits)
            *--end = digits[value & ((1 << bits) - 1)];
        return end;
    }
    for (; value > UINT_MAX; value /= 10)
        *--end = '0' + value % 10;
    for (unsigned rest = value; rest; rest /= 10)
        *--end = '0' + rest % 10;
    return end;
}

static void format_integer(struct sink *sink, struct conversion *conversion, unsigned long value, bool is_signed)
{
    char buffer[64], prefix[4], *prefix_end = prefix, letter = conversion->letter;
    if (is_signed && (long)value < 0) {
        *prefix_end++ = '-';
        value = -value;
    } else if (is_signed && conversion->flags & (FLAG_PLUS | FLAG_SPACE)) {
        *prefix_end++ = conversion->flags & FLAG_PLUS ? '+' : ' ';
    }
    char *start = digits_of(value, letter, buffer + sizeof buffer);
    size_t length = buffer + sizeof buffer - start, least = 1;
    if (conversion->precision >= 0) {
        least = conversion->precision;
        conversion->flags &= ~FLAG_ZERO;
    }
    size_t zeros = least > length ? least - length : 0;
    if (conversion->flags & FLAG_ALTERNATE) {
        if (letter == 'o' && !zeros) {
            zeros = 1;
        } else if (value && ((letter | 32) == 'x' || (letter | 32) == 'b')) {
            *prefix_end++ = '0';
            *prefix_end++ = letter;
        }
    }
    *prefix_end = 0;
    write_field(sink, conversion, prefix, zeros, start, length);
}

/* Converts as much of a wide string as fits in `limit` bytes, and returns that length. The sink may be NULL. */
static size_t convert_wide(struct sink *sink, const wchar_t *text, bool single, size_t limit)
{
    size_t total = 0;
    for (size_t i = 0; single ? i == 0 : total < limit && text[i]; i++) {
        char bytes[MB_LEN_MAX];
        size_t length = wcrtomb(bytes, text[i], NULL);
        if (length == (size_t)-1)
            return length;
        if (length > limit - total)
            break;
        if (sink)
            __sink_write(sink, bytes, length);
        total += length;
    }
    return total;
}

void __format_text(struct sink *sink, const struct conversion *conversion, const void *text, bool is_wide)
{
    bool single = conversion->letter == 'c';
    size_t limit = single || conversion->precision < 0 ? (size_t)-1 : (size_t)conversion->precision;
    if (!is_wide) {
        size_t length = single ? 1 : limit == (size_t)-1 ? strlen(text) : strnlen(text, limit);
        write_field(sink, conversion, "", 0, text, length);
        return;
    }
    size_t length = convert_wide(NULL, text, single, limit);
    if (length == (size_t)-1) {
        sink->failed = true;
        return;
    }
    size_t after = __begin_field(sink, conversion, "", length);
    convert_wide(sink, text, single, length);
    __sink_fill(sink, ' ', after);
}

static inline bool is_digit(char c)
{
    return c - '0' + 0u < 10;
}

/* A number too large for an int reads as INT_MAX, which the engine refuses. */
static const char *read_number(const char *text, int *number)
{
    int value = 0;
    for (; is_digit(*text); text++)
        value = value > (INT_MAX - 9) / 10 ? INT_MAX : value * 10 + (*text - '0');
    *number = value;
    return text;
}

static const char *read_argument_number(const char *text, int *argument)
{
    const char *end = read_number(text, argument);
    if (*end == '$' && *argument)
        return end + 1;
    *argument = NEXT_ARGUMENT;
    return text;
}

static unsigned flag_for(char c)
{
    switch (c) {
    case '-':
        return FLAG_LEFT;
    case '+':
        return FLAG_PLUS;
    case ' ':
        return FLAG_SPACE;
    case '#':
        return FLAG_ALTERNATE;
    case '0':
        return FLAG_ZERO;
    default:
        return 0;
    }
}

static const char *read_flags_and_sizes(const char *text, struct directive *directive)
{
    struct conversion *conversion = &directive->conversion;
    text = read_argument_number(text, &directive->value_argument);
    for (; flag_for(*text) || *text == '\''; text++) /* ' asks for digit groups, which no locale here has */
        conversion->flags |= flag_for(*text);
    if (*text == '*')
        text = read_argument_number(text + 1, &directive->width_argument);
    else
        text = read_number(text, &conversion->width);
    if (*text != '.')
        return text;
    if (text[1] == '*')
        return read_argument_number(text + 2, &directive->precision_argument);
    return read_number(text + 1, &conversion->precision);
}

/* Reads what follows a %, and returns the address of its last character. */
static const char *read_directive(const char *text, struct directive *directive)
{
    *directive = (struct directive){{.precision = -1}, NEXT_ARGUMENT, NO_ARGUMENT, NO_ARGUMENT, sizeof(int)};
    if (*text < 'A')
        text = read_flags_and_sizes(text, directive);
    switch (*text) {
    case 'h':
        directive->bytes = text[1] == 'h' ? 1 : 2;
        text += 3 - directive->bytes;
        break;
    case 'l':
        directive->bytes = sizeof(long);
        if (*++text != 'l')
            break;
        /* fall through */
    case 'L':
    case 'q':
        directive->conversion.flags |= FLAG_LONG_DOUBLE;
        /* fall through */
    case 'j':
    case 'z':
    case 'Z':
    case 't':
        directive->bytes = sizeof(long);
        text++;
    }
    directive->conversion.letter = *text;
    return text;
}

/* Out of line, as each copy would bring its own jump table into every program that prints. */
__attribute__((noinline)) static enum argument_type type_of(const struct directive *directive)
{
    switch (directive->conversion.letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b': case 'B':
        return directive->bytes == sizeof(long) ? LONG_ARGUMENT : INT_ARGUMENT;
    case 'c': case 'C':
        return INT_ARGUMENT;
    case 's': case 'S': case 'p': case 'n':
        return LONG_ARGUMENT;
    case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
        return directive->conversion.flags & FLAG_LONG_DOUBLE ? LONG_DOUBLE_ARGUMENT : DOUBLE_ARGUMENT;
    default:
        return NOTHING;
    }
}

/* Walks to argument `number`. The format says what types lie on the way; one that it never mentions counts as int. */
static va_list *find_numbered(struct arguments *arguments, int number)
{
    unsigned char types[MOST_NUMBERED_ARGUMENTS + 1] = {INT_ARGUMENT};
    struct directive directive;
    for (const char *text = arguments->format; *text; text++) {
        if (*text != '%')
            continue;
        if (!*(text = read_directive(text + 1, &directive)))
            break;
        if (directive.value_argument < number && type_of(&directive) != NOTHING)
            types[directive.value_argument] = type_of(&directive);
    }
    va_copy(arguments->numbered, arguments->first);
    for (int i = 1; i < number; i++) {
        struct conversion skipped = {.flags = types[i] == LONG_DOUBLE_ARGUMENT ? FLAG_LONG_DOUBLE : 0};
        if (types[i] == INT_ARGUMENT)
            (void)va_arg(arguments->numbered, int);
        else if (types[i] == LONG_ARGUMENT)
            (void)va_arg(arguments->numbered, long);
        else
            __format_float_argument(NULL, &skipped, &arguments->numbered);
    }
    return &arguments->numbered;
}

static inline va_list *find(struct arguments *arguments, int number)
{
    return number == NEXT_ARGUMENT ? &arguments->next : find_numbered(arguments, number);
}

/* Fetches a width or precision given as *. Returns false if the directive is beyond the engine's limits. */
static bool complete(struct directive *directive, struct arguments *arguments)
{
    struct conversion *conversion = &directive->conversion;
    if (directive->value_argument > MOST_NUMBERED_ARGUMENTS || directive->width_argument > MOST_NUMBERED_ARGUMENTS ||
        directive->precision_argument > MOST_NUMBERED_ARGUMENTS || conversion->width == INT_MAX)
        return false;
    if (directive->width_argument != NO_ARGUMENT) {
        va_list *list = find(arguments, directive->width_argument);
        int width = va_arg(*list, int);
        if (width == INT_MIN)
            return false;
        conversion->flags |= width < 0 ? FLAG_LEFT : 0;
        conversion->width = width < 0 ? -width : width;
    }
    if (directive->precision_argument != NO_ARGUMENT) {
        va_list *list = find(arguments, directive->precision_argument);
        int precision = va_arg(*list, int);
        conversion->precision = precision < 0 ? -1 : precision;
    }
    if (conversion->flags & FLAG_LEFT)
        conversion->flags &= ~FLAG_ZERO;
    return true;
}

static void format_string(struct sink *sink, struct conversion *conversion, const void *text, bool is_wide,
                          text_formatter *format_text)
{
    conversion->flags &= ~FLAG_ZERO;
    if (text)
        format_text(sink, conversion, text, is_wide);
    else
        format_text(sink, conversion, (unsigned)conversion->precision < 6 ? "" : "(null)", false);
}

static void format_value(struct sink *sink, struct directive *directive, long value, text_formatter *format_text)
{
    struct conversion *conversion = &directive->conversion;
    int bytes = directive->bytes;
    bool is_wide = bytes == sizeof(long) || conversion->letter < 'a';
    switch (conversion->letter) {
    case 'd':
    case 'i':
        format_integer(sink, conversion, bytes == 1 ? (signed char)value : bytes == 2 ? (short)value : value, true);
        break;
    case 's':
    case 'S':
        format_string(sink, conversion, (void *)value, is_wide, format_text);
        break;
    case 'c':
    case 'C': {
        wchar_t character = value; /* its first byte is the narrow character */
        conversion->letter = 'c';
        format_string(sink, conversion, &character, is_wide, format_text);
        break;
    }
    case 'p':
        conversion->letter = 'x';
        conversion->flags |= FLAG_ALTERNATE;
        if (value) {
            format_integer(sink, conversion, value, false);
        } else {
            conversion->flags &= ~FLAG_ZERO;
            write_field(sink, conversion, "", 0, "(nil)", 5);
        }
        break;
    case 'n':
        memcpy((void *)value, &sink->total, bytes);
        break;
    default:
        value = bytes == 1 ? (unsigned char)value : bytes == 2 ? (unsigned short)value : value;
        format_integer(sink, conversion, bytes == 4 ? (unsigned)value : (unsigned long)value, false);
    }
}

int __format(struct sink *sink, const char *format, va_list list, text_formatter *format_text)
{
    struct arguments arguments;
    va_copy(arguments.next, list);
    va_copy(arguments.first, list);
    arguments.format = format;
    while (!sink->failed) {
        const char *start = format;
        while (*format && *format != '%')
            format++;
        if (format > start)
            __sink_write(sink, start, format - start);
        if (!*format)
            return sink->failed ? -1 : sink->total > INT_MAX ? __fail(EOVERFLOW) : (int)sink->total;
        struct directive directive;
        start = format;
        format = read_directive(format + 1, &directive);
        if (!*format++)
            return __fail(EINVAL);
        if (format - start > 2 && !complete(&directive, &arguments))
            return __fail(EOVERFLOW);
        enum argument_type type = type_of(&directive);
        va_list *next = find(&arguments, directive.value_argument);
        long value = type == INT_ARGUMENT ? va_arg(*next, int) : type == LONG_ARGUMENT ? va_arg(*next, long) : 0;
        if (type <= LONG_ARGUMENT)
            format_value(sink, &directive, value, format_text);
        else if (type != NOTHING)
            __format_float_argument(sink, &directive.conversion, next);
        else if (directive.conversion.letter == 'm')
            format_string(sink, &directive.conversion, strerror(errno), false, format_text);
        else
            __sink_write(sink, start, directive.conversion.letter == '%' ? 1 : format - start);
    }
    return -1;
}
