/* One character between bytes and wchar_t. In the C locale only ASCII converts. */
#include "locale/locale.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>
#include <wchar.h>

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)
#define FROM_STATE ((size_t)-3)

struct __locale __global_locale;
struct __locale *(*__thread_locale)(void);

size_t __ctype_get_mb_cur_max(void)
{
    return is_utf8() ? 6 : 1;
}

static bool is_surrogate(unsigned code)
{
    return code >> 11 == 0xd800 >> 11;
}

static size_t encoded_length(unsigned code)
{
    size_t length = 1;
    for (code >>= 7; code; code >>= length == 2 ? 4 : 5)
        length++;
    return length;
}

size_t __encode_utf8(char *bytes, unsigned code)
{
    size_t length = encoded_length(code);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = 0x80 | (code & 0x3f);
    bytes[0] = length == 1 ? code : 0xff00 >> length | code;
    return length;
}

static size_t invalid(mbstate_t *state)
{
    if (state)
        state->__pending = 0;
    errno = EILSEQ;
    return INVALID;
}

size_t wcrtomb(char *bytes, wchar_t character, mbstate_t *state)
{
    if (!bytes)
        return 1;
    if (character < 0 || is_surrogate(character) || (character >= 0x80 && !is_utf8()))
        return invalid(state);
    return __encode_utf8(bytes, character);
}

/* Within a character, __pending is 8 times its whole length plus the number of bytes still to come. */
size_t mbrtowc(wchar_t *result, const char *bytes, size_t size, mbstate_t *state)
{
    static mbstate_t own_state;
    if (!state)
        state = &own_state;
    if (!bytes)
        return mbrtowc(NULL, "", 1, state);
    for (size_t used = 1; used <= size; used++) {
        unsigned byte = (unsigned char)bytes[used - 1];
        if (state->__pending) {
            if (byte >> 6 != 2)
                return invalid(state);
            state->__value = state->__value << 6 | (byte & 0x3f);
            state->__pending--;
        } else if (byte < 0x80) {
            *state = (mbstate_t){8, byte};
        } else if (byte >= 0xc2 && byte <= 0xfd && is_utf8()) {
            int length = __builtin_clz(~byte << 24);
            *state = (mbstate_t){8 * length + length - 1, byte & 0x7f >> length};
        } else {
            return invalid(state);
        }
        if (state->__pending % 8 == 0) {
            if (encoded_length(state->__value) != state->__pending / 8u || is_surrogate(state->__value))
                return invalid(state);
            state->__pending = 0;
            if (result)
                *result = state->__value;
            return state->__value ? used : 0;
        }
    }
    return INCOMPLETE;
}

size_t mbrlen(const char *bytes, size_t size, mbstate_t *state)
{
    static mbstate_t own_state;
    return mbrtowc(NULL, bytes, size, state ? state : &own_state);
}

ALIAS(mbrlen, __mbrlen);

int mbsinit(const mbstate_t *state)
{
    return !state || !state->__pending;
}

wint_t btowc(int byte)
{
    return byte >= 0 && byte < 0x80 ? (wint_t)byte : WEOF;
}

int wctob(wint_t character)
{
    return character < 0x80 ? (int)character : EOF;
}

int mbtowc(wchar_t *result, const char *bytes, size_t size)
{
    size_t length = mbrtowc(result, bytes, size, &(mbstate_t){0});
    return length == INCOMPLETE ? __fail(EILSEQ) : (int)length;
}

int mblen(const char *bytes, size_t size)
{
    return mbtowc(NULL, bytes, size);
}

int wctomb(char *bytes, wchar_t character)
{
    return bytes ? (int)wcrtomb(bytes, character, NULL) : 0;
}

size_t mbrtoc32(char32_t *result, const char *bytes, size_t size, mbstate_t *state)
{
    static mbstate_t own_state;
    return mbrtowc((wchar_t *)result, bytes, size, state ? state : &own_state);
}

size_t c32rtomb(char *bytes, char32_t character, mbstate_t *state)
{
    return wcrtomb(bytes, character, state);
}

/* For UTF-16, the state can also hold half of a surrogate pair. */
enum { HOLDS_SURROGATE = -1, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, FIRST_PAIRED = 0x10000 };

size_t mbrtoc16(char16_t *result, const char *bytes, size_t size, mbstate_t *state)
{
    static mbstate_t own_state;
    if (!state)
        state = &own_state;
    wchar_t unit = state->__value;
    size_t length = FROM_STATE;
    if (state->__pending == HOLDS_SURROGATE)
        state->__pending = 0;
    else if ((length = mbrtowc(&unit, bytes, size, state)) >= INCOMPLETE)
        return length;
    if (unit >= FIRST_PAIRED) {
        *state = (mbstate_t){HOLDS_SURROGATE, LOW_SURROGATE + (unit & 0x3ff)};
        unit = HIGH_SURROGATE + ((unit - FIRST_PAIRED) >> 10);
    }
    if (result && bytes)
        *result = unit;
    return length;
}

size_t c16rtomb(char *bytes, char16_t unit, mbstate_t *state)
{
    static mbstate_t own_state;
    if (!state)
        state = &own_state;
    bool completes_pair = state->__pending == HOLDS_SURROGATE;
    state->__pending = 0;
    if (bytes && completes_pair) {
        if (unit >> 10 != LOW_SURROGATE >> 10)
            return invalid(state);
        return wcrtomb(bytes, FIRST_PAIRED + ((state->__value & 0x3ff) << 10) + (unit & 0x3ff), state);
    }
    if (!bytes || unit >> 10 != HIGH_SURROGATE >> 10)
        return wcrtomb(bytes, unit, state);
    *state = (mbstate_t){HOLDS_SURROGATE, unit};
    return 0;
}
