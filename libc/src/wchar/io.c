/* Wide input and output. A stream holds bytes whatever its orientation, so narrow and wide calls may be mixed. */
#include "stdio/stream.h"
#include "stdio/format.h"
#include "stdio/scan.h"
#include "locale/locale.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

int fwide(FILE *stream, int mode)
{
    if (!stream->orientation)
        stream->orientation = (mode > 0) - (mode < 0);
    return stream->orientation;
}

wint_t fgetwc(FILE *stream)
{
    mbstate_t state = {0};
    wchar_t character;
    size_t length = -2;
    lock_stream(stream);
    fwide(stream, 1);
    for (int byte; length == (size_t)-2 && (byte = get_byte(stream)) != EOF;)
        length = mbrtowc(&character, &(char){byte}, 1, &state);
    if (length == (size_t)-1 || !mbsinit(&state)) {
        stream->flags |= STREAM_ERROR;
        errno = EILSEQ;
    }
    unlock_stream(stream);
    return length <= 1 ? (wint_t)character : WEOF;
}

wint_t ungetwc(wint_t character, FILE *stream)
{
    char bytes[MB_LEN_MAX];
    size_t length = character == WEOF ? (size_t)-1 : wcrtomb(bytes, character, NULL);
    if (length == (size_t)-1)
        return WEOF;
    fwide(stream, 1);
    while (length--)
        if (ungetc((unsigned char)bytes[length], stream) == EOF)
            return WEOF;
    return character;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *stream)
{
    int length = 0;
    wint_t character = 0;
    lock_stream(stream);
    while (length < size - 1 && character != '\n' && (character = fgetwc(stream)) != WEOF)
        line[length++] = character;
    unlock_stream(stream);
    if (size <= 0 || (character == WEOF && (length == 0 || !feof(stream))))
        return NULL;
    line[length] = 0;
    return line;
}

/* As in glibc, a character that the locale lacks comes out as a question mark. */
wint_t fputwc(wchar_t character, FILE *stream)
{
    char bytes[MB_LEN_MAX] = "?";
    size_t length = wcrtomb(bytes, character, NULL);
    fwide(stream, 1);
    return fwrite(bytes, length == (size_t)-1 ? 1 : length, 1, stream) ? (wint_t)character : WEOF;
}

int fputws(const wchar_t *text, FILE *stream)
{
    lock_stream(stream);
    while (*text && fputwc(*text, stream) != WEOF)
        text++;
    unlock_stream(stream);
    return *text ? EOF : 1;
}

wint_t getwchar(void)
{
    return fgetwc(stdin);
}

wint_t putwchar(wchar_t character)
{
    return fputwc(character, stdout);
}

ALIAS(fgetwc, getwc);
ALIAS(fputwc, putwc);

/* wprintf runs printf's engine on its format in UTF-8, into a sink that decodes again. The sink has no window, so
 * it sees every write, and keeps its total in characters. */
struct wide_sink {
    struct sink sink;
    FILE *stream; /* or NULL for an array */
    wchar_t *array;
    size_t room;
};

static void deliver(struct wide_sink *out, wchar_t character)
{
    if (out->stream)
        out->sink.failed |= fputwc(character, out->stream) == WEOF;
    else if (out->sink.total < out->room)
        out->array[out->sink.total] = character;
    out->sink.total++;
}

static void decode(struct sink *sink, const char *data, size_t length)
{
    sink->total -= length;
    for (const unsigned char *next = (const void *)data, *end = next + length; next < end;) {
        unsigned leading_ones = __builtin_clz(~(unsigned)*next << 24), code = *next++ & 0x7f >> leading_ones;
        for (; leading_ones > 1 && next < end; leading_ones--)
            code = code << 6 | (*next++ & 0x3f);
        deliver((struct wide_sink *)sink, code);
    }
}

/* Goes through up to `limit` characters of a text, and returns how many there were. `out` may be NULL. */
static size_t copy_text(struct wide_sink *out, const char *text, bool is_wide, bool single, size_t limit)
{
    size_t count = 0;
    for (; count < limit; count++) {
        wchar_t character = is_wide ? *(const wchar_t *)text : 0;
        int length = is_wide ? (int)sizeof character : mbtowc(&character, text, single ? 1 : MB_LEN_MAX);
        if (length < 0)
            return -1;
        if (!character && !single)
            break;
        if (out)
            deliver(out, character);
        text += length;
    }
    return count;
}

static void format_wide_text(struct sink *sink, const struct conversion *conversion, const void *text, bool is_wide)
{
    bool single = conversion->letter == 'c';
    size_t count = copy_text(NULL, text, is_wide, single, single ? 1 : (size_t)conversion->precision);
    if (count == (size_t)-1) {
        sink->failed = true;
        return;
    }
    size_t after = __begin_field(sink, conversion, "", count);
    copy_text((struct wide_sink *)sink, text, is_wide, single, count);
    __sink_fill(sink, ' ', after);
}

static int format_wide(struct wide_sink *out, const wchar_t *format, va_list arguments)
{
    char *narrow = malloc(6 * wcslen(format) + 1), *end = narrow;
    if (!narrow)
        return -1;
    for (; *format; format++)
        end += __encode_utf8(end, *format & INT_MAX);
    *end = 0;
    out->sink.overflow = decode;
    int result = __format(&out->sink, narrow, arguments, format_wide_text);
    free(narrow);
    return result;
}

int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments)
{
    lock_stream(stream);
    fwide(stream, 1);
    int result = format_wide(&(struct wide_sink){.stream = stream}, format, arguments);
    unlock_stream(stream);
    return result;
}

int vswprintf(wchar_t *text, size_t size, const wchar_t *format, va_list arguments)
{
    struct wide_sink out = {.array = text, .room = size};
    int result = format_wide(&out, format, arguments);
    if (size)
        text[smaller(out.sink.total, size - 1)] = 0;
    return out.sink.total < size ? result : -1;
}

static bool show_character(struct scanner *scanner, wint_t character)
{
    if (character == WEOF)
        return false;
    scanner->character = character;
    scanner->stand_in = character < 0x80 ? character : 0x80;
    scanner->source.next = &scanner->stand_in;
    scanner->window_end = &scanner->stand_in + 1;
    return true;
}

static bool next_from_stream(struct scanner *scanner)
{
    return show_character(scanner, fgetwc(scanner->input));
}

static bool next_from_string(struct scanner *scanner)
{
    wchar_t character = ((const wchar_t *)scanner->input)[scanner->source.consumed];
    return show_character(scanner, character ? (wint_t)character : WEOF);
}

int vfwscanf(FILE *stream, const wchar_t *format, va_list arguments)
{
    struct scanner scanner = {.next_window = next_from_stream, .input = stream, .is_wide = true};
    lock_stream(stream);
    int result = __scan(&scanner, format, arguments);
    if (scanner.source.next != scanner.window_end)
        ungetwc(scanner.character, stream);
    unlock_stream(stream);
    return result;
}

int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments)
{
    struct scanner scanner = {.next_window = next_from_string, .input = (void *)text, .is_wide = true};
    return __scan(&scanner, format, arguments);
}

int vwprintf(const wchar_t *format, va_list arguments)
{
    return vfwprintf(stdout, format, arguments);
}

int vwscanf(const wchar_t *format, va_list arguments)
{
    return vfwscanf(stdin, format, arguments);
}

int wprintf(const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfwprintf(stdout, format, arguments));
}

int fwprintf(FILE *stream, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfwprintf(stream, format, arguments));
}

int swprintf(wchar_t *text, size_t size, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vswprintf(text, size, format, arguments));
}

int wscanf(const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfwscanf(stdin, format, arguments));
}

int fwscanf(FILE *stream, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vfwscanf(stream, format, arguments));
}

int swscanf(const wchar_t *text, const wchar_t *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vswscanf(text, format, arguments));
}

ALIAS(wscanf, __isoc99_wscanf);
ALIAS(fwscanf, __isoc99_fwscanf);
ALIAS(swscanf, __isoc99_swscanf);
ALIAS(vwscanf, __isoc99_vwscanf);
ALIAS(vfwscanf, __isoc99_vfwscanf);
ALIAS(vswscanf, __isoc99_vswscanf);
