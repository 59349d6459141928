/* scanf's engine. */
#include "stdio/scan.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define NO_LIMIT ((size_t)-1)

enum outcome { MATCHED, MISMATCHED, INPUT_ENDED };

/* A place in a narrow or wide format. */
struct cursor {
    const char *next;
    size_t step;
};

/* %[n$][*][width][m][length]letter */
struct directive {
    size_t argument, width; /* 0 if absent */
    bool skips, allocates, is_longest;
    size_t bytes; /* of an integer, by its length modifier */
    int letter;
    struct cursor set, set_end; /* between the brackets of %[ */
};

static inline int current(const struct cursor *cursor)
{
    return cursor->step == 1 ? *(const unsigned char *)cursor->next : *(const wchar_t *)cursor->next;
}

static inline int advance(struct cursor *cursor)
{
    int c = current(cursor);
    cursor->next += cursor->step;
    return c;
}

static inline bool accept(struct cursor *cursor, int wanted)
{
    return current(cursor) == wanted && advance(cursor);
}

static inline bool is_space(int c)
{
    return c == ' ' || c - '\t' + 0u < 5;
}

static void fit_window(struct scanner *scanner)
{
    struct source *source = &scanner->source;
    source->end = source->next + smaller(scanner->window_end - source->next, scanner->field_end - source->consumed);
}

static int refill(struct source *source)
{
    struct scanner *scanner = (struct scanner *)source;
    if (source->consumed == scanner->field_end)
        return -1;
    bool has_more = source->next != scanner->window_end || scanner->next_window(scanner);
    fit_window(scanner);
    return has_more ? *source->next : -1;
}

static void limit_field(struct scanner *scanner, size_t width)
{
    scanner->field_end = width ? scanner->source.consumed + width : NO_LIMIT;
    fit_window(scanner);
}

static int peek(struct scanner *scanner)
{
    int byte = source_peek(&scanner->source);
    return byte >= 0 && scanner->is_wide ? scanner->character : byte;
}

static void skip_space(struct scanner *scanner)
{
    while (is_space(source_peek(&scanner->source)))
        source_skip(&scanner->source);
}

static enum outcome match(struct scanner *scanner, int wanted)
{
    int c = peek(scanner);
    if (c != wanted)
        return c < 0 ? INPUT_ENDED : MISMATCHED;
    source_skip(&scanner->source);
    return MATCHED;
}

static size_t read_number(struct cursor *format)
{
    size_t value = 0;
    while (current(format) - '0' + 0u < 10)
        value = smaller(value * 10 + (advance(format) - '0'), INT_MAX);
    return value;
}

static bool read_directive(struct cursor *format, struct directive *directive)
{
    *directive = (struct directive){.width = read_number(format), .bytes = sizeof(int)};
    if (accept(format, '$')) {
        directive->argument = directive->width;
        directive->width = 0;
    }
    while (current(format) == '*' || current(format) == '\'')
        directive->skips |= advance(format) == '*';
    if (!directive->width)
        directive->width = read_number(format);
    directive->allocates = accept(format, 'm');
    if (accept(format, 'h')) {
        directive->bytes = accept(format, 'h') ? 1 : 2;
    } else if (current(format) && current(format) < 128 && strchr("lLqjzt", current(format))) {
        int modifier = advance(format);
        directive->is_longest = modifier == 'L' || modifier == 'q' || (modifier == 'l' && accept(format, 'l'));
        directive->bytes = sizeof(long);
    }
    directive->letter = advance(format);
    if (directive->letter == 'C' || directive->letter == 'S') {
        directive->letter += 'a' - 'A';
        directive->bytes = sizeof(long);
    }
    if (directive->letter != '[')
        return directive->letter;
    directive->set = *format;
    accept(format, '^');
    accept(format, ']'); /* in first place, it is a member */
    while (current(format) && current(format) != ']')
        advance(format);
    directive->set_end = *format;
    return accept(format, ']');
}

static bool is_in_set(const struct directive *directive, int c)
{
    struct cursor set = directive->set;
    const char *end = directive->set_end.next;
    bool inverted = accept(&set, '^');
    for (int previous = -1; set.next < end;) {
        int member = advance(&set);
        if (member == '-' && previous >= 0 && set.next < end && previous <= current(&set)) {
            if (previous <= c && c <= current(&set))
                return !inverted;
        } else if (member == c) {
            return !inverted;
        }
        previous = member;
    }
    return inverted;
}

/* Where %s, %c and %[ put their text: nowhere, in the caller's array, or (for %m) in one that grows. */
struct text {
    char *data;
    size_t length, capacity;
    bool grows;
};

static bool store(struct text *text, const void *bytes, size_t length)
{
    if (text->grows && text->length + length > text->capacity) {
        char *grown = realloc(text->data, text->capacity = 2 * text->capacity + 64);
        if (!grown)
            return false;
        text->data = grown;
    }
    for (size_t i = 0; text->data && i < length; i++)
        text->data[text->length++] = ((const char *)bytes)[i];
    return true;
}

/* Consumes one character and stores it, converting between narrow and wide where they differ. */
static bool take_character(struct scanner *scanner, struct text *text, bool stores_wide)
{
    wchar_t character = peek(scanner);
    char bytes[MB_LEN_MAX];
    size_t length = 1;
    bytes[0] = character;
    source_skip(&scanner->source);
    if (scanner->is_wide && !stores_wide)
        length = wcrtomb(bytes, character, NULL);
    if (!scanner->is_wide && stores_wide) {
        mbstate_t state = {0};
        while ((length = mbrtowc(&character, bytes, 1, &state)) == (size_t)-2 && peek(scanner) >= 0) {
            bytes[0] = peek(scanner);
            source_skip(&scanner->source);
        }
    }
    if (length >= (size_t)-2)
        return false;
    return stores_wide ? store(text, &character, sizeof character) : store(text, bytes, length);
}

static enum outcome scan_text(struct scanner *scanner, const struct directive *directive, void *destination)
{
    int letter = directive->letter;
    bool stores_wide = directive->bytes == sizeof(long), stored = true;
    struct text text = {.grows = directive->allocates && destination};
    text.data = text.grows ? NULL : destination;
    size_t count = 0, width = directive->width ? directive->width : letter == 'c' ? 1 : NO_LIMIT;
    for (int c; stored && count < width && (c = peek(scanner)) >= 0; count++) {
        if (letter == 's' ? is_space(c) : letter == '[' && !is_in_set(directive, c))
            break;
        stored = take_character(scanner, &text, stores_wide);
    }
    if (count && stored && letter != 'c')
        stored = store(&text, &(wchar_t){0}, stores_wide ? sizeof(wchar_t) : 1);
    if (text.grows && stored && count)
        *(char **)destination = text.data;
    else if (text.grows)
        free(text.data);
    return count && stored ? MATCHED : MISMATCHED;
}

static enum outcome scan_integer(struct scanner *scanner, int base, bool is_signed, void *destination, size_t bytes)
{
    unsigned long value;
    if (!__scan_integer(&scanner->source, base, is_signed, &value))
        return MISMATCHED;
    if (destination)
        memcpy(destination, &value, bytes);
    return MATCHED;
}

static enum outcome scan_pointer(struct scanner *scanner, void **destination)
{
    if (peek(scanner) != '(')
        return scan_integer(scanner, 16, false, destination, sizeof(void *));
    for (const char *expected = "(nil)"; *expected; expected++)
        if (match(scanner, *expected) != MATCHED)
            return MISMATCHED;
    if (destination)
        *destination = NULL;
    return MATCHED;
}

static enum outcome convert(struct scanner *scanner, const struct directive *directive, void *destination)
{
    int letter = directive->letter;
    size_t bytes = directive->bytes;
    if (letter == 'n') {
        if (destination)
            memcpy(destination, &scanner->source.consumed, bytes);
        return MATCHED;
    }
    if (letter != 'c' && letter != '[')
        skip_space(scanner);
    if (peek(scanner) < 0)
        return INPUT_ENDED;
    if (letter == 's' || letter == 'c' || letter == '[')
        return scan_text(scanner, directive, destination);
    limit_field(scanner, directive->width);
    switch (letter) {
    case '%':
        return match(scanner, '%');
    case 'd': case 'i':
        return scan_integer(scanner, letter == 'd' ? 10 : 0, true, destination, bytes);
    case 'u': case 'o': case 'x': case 'X':
        return scan_integer(scanner, letter == 'u' ? 10 : letter == 'o' ? 8 : 16, false, destination, bytes);
    case 'p':
        return scan_pointer(scanner, destination);
    case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G': {
        enum float_type longer = directive->is_longest ? SCAN_LONG_DOUBLE : SCAN_DOUBLE;
        enum float_type type = bytes == sizeof(long) ? longer : SCAN_FLOAT;
        return __scan_float_argument(&scanner->source, type, destination) ? MATCHED : MISMATCHED;
    }
    default:
        return MISMATCHED;
    }
}

static void *numbered_argument(va_list arguments, size_t number)
{
    va_list rest;
    va_copy(rest, arguments);
    void *argument = NULL;
    while (number--)
        argument = va_arg(rest, void *);
    va_end(rest);
    return argument;
}

int __scan(struct scanner *scanner, const void *format_text, va_list arguments)
{
    struct cursor format = {format_text, scanner->is_wide ? sizeof(wchar_t) : 1};
    struct directive directive;
    enum outcome outcome = MATCHED;
    int assigned = 0;
    scanner->source.refill = refill;
    for (int c; outcome == MATCHED && (c = advance(&format));) {
        limit_field(scanner, 0);
        if (is_space(c)) {
            skip_space(scanner);
        } else if (c != '%') {
            outcome = match(scanner, c);
        } else if (read_directive(&format, &directive)) {
            void *destination = NULL;
            if (!directive.skips && directive.letter != '%')
                destination = directive.argument ? numbered_argument(arguments, directive.argument)
                                                 : va_arg(arguments, void *);
            outcome = convert(scanner, &directive, destination);
            assigned += outcome == MATCHED && destination && directive.letter != 'n';
        } else {
            outcome = MISMATCHED;
        }
    }
    return outcome == INPUT_ENDED && assigned == 0 ? -1 : assigned;
}
