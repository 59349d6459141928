/* printf's %a, %e, %f and %g, exact for every value and precision.
 *
 * The value is split at its binary point. Dividing the whole part by 10^19 gives digits from the right, and
 * multiplying the fraction by 10^19 gives digits from the left, for as long as more are wanted. For an everyday
 * number each part is a single limb. */
#include <math.h>

#include "float/natural.h"
#include "stdio/conversion.h"

/* 0.DIGITS * 10^point; every digit past `count` is zero. */
struct digits {
    char *text;
    long count, point;
};

/* Writes the value's digits, at least `width` of them, so that they stop at `end`. Returns their start. */
static char *write_backwards(char *end, uint64_t value, int width)
{
    for (; value != 0 || width > 0; width--) {
        *--end = '0' + value % 10;
        value /= 10;
    }
    return end;
}

/* Sets the number to value * 2^shift. */
static void set_shifted(struct natural *number, uint64_t value, int shift)
{
    int place = shift / 64;
    for (int i = 0; i < place; i++)
        number->limbs[i] = 0;
    number->limbs[place] = value << shift % 64;
    number->limbs[place + 1] = value >> 1 >> (63 - shift % 64);
    number->length = place + 2;
    trim_limbs(number);
}

/* Keeps `kept` digits. `more` says that the value goes on beyond those that are written. */
static void round_digits(struct digits *digits, long kept, bool more, bool negative)
{
    if (kept < digits->count) {
        int first_lost = kept < 0 ? 0 : digits->text[kept] - '0';
        for (long i = kept < 0 ? 0 : kept + 1; i < digits->count; i++)
            more |= digits->text[i] != '0';
        bool odd = kept > 0 && (digits->text[kept - 1] & 1);
        digits->count = kept < 0 ? 0 : kept;
        if (rounds_away(negative, odd, first_lost >= 5, more || first_lost % 5 != 0)) {
            while (digits->count > 0 && digits->text[digits->count - 1] == '9')
                digits->count--;
            if (digits->count == 0) {
                digits->text[digits->count++] = '0';
                digits->point += kept < 0 ? 1 - kept : 1;
            }
            digits->text[digits->count - 1]++;
        }
    }
    while (digits->count > 0 && digits->text[digits->count - 1] == '0')
        digits->count--;
}

/* Rounds the value to `wanted` digits, counted from the point if `fixed` and otherwise from the first. */
static void to_decimal(struct digits *digits, long double value, long wanted, bool fixed)
{
    int exponent;
    uint64_t significand = unpack(value, &exponent);
    struct natural number;
    set_shifted(&number, exponent >= 0 ? significand : exponent > -64 ? significand >> -exponent : 0,
                exponent > 0 ? exponent : 0);
    char *end = digits->text + (number.length * 20);
    for (digits->text = end; number.length > 0;) {
        uint64_t chunk = divide_limbs(&number, CHUNK);
        digits->text = write_backwards(digits->text, chunk, number.length > 0 ? CHUNK_DIGITS : 0);
    }
    digits->count = digits->point = end - digits->text;

    /* The fraction is the number over 2^(64 * point_limb). */
    int point_limb = (63 - exponent) / 64;
    if (exponent < 0)
        set_shifted(&number, exponent > -64 ? significand & ~(~0ul << -exponent) : significand, exponent & 63);
    while (number.length > 0 && (digits->count == 0 || digits->count <= wanted + (fixed ? digits->point : 0))) {
        uint64_t chunk = multiply_limbs(&number, CHUNK, 0);
        if (number.length < point_limb) {
            number.limbs[number.length++] = chunk;
            chunk = 0;
        }
        trim_limbs(&number);
        if (digits->count > 0) {
            digits->count += CHUNK_DIGITS;
            write_backwards(digits->text + digits->count, chunk, CHUNK_DIGITS);
        } else {
            end = digits->text + CHUNK_DIGITS;
            if (chunk != 0) {
                digits->text = write_backwards(end, chunk, 0);
                digits->count = end - digits->text;
            }
            digits->point -= CHUNK_DIGITS - digits->count;
        }
    }
    round_digits(digits, wanted + (fixed ? digits->point : 0), number.length > 0, value < 0);
}

/* Like glibc, puts one bit of a double before the point and four of a long double. Returns the binary exponent. */
static int to_hexadecimal(struct digits *digits, long double value, const struct conversion *conversion)
{
    int exponent;
    uint64_t bits = unpack(value, &exponent);
    bool is_long = conversion->flags & FLAG_LONG_DOUBLE;
    int shift = is_long ? 0 : 3;
    int least_exponent = is_long ? -16385 : -1022;
    exponent += 60 + shift;
    if (exponent < least_exponent) {
        shift += least_exponent - exponent;
        exponent = least_exponent;
    }
    bits >>= shift;
    if (conversion->precision >= 0 && conversion->precision < 15) {
        uint64_t unit = 1ul << (60 - 4 * conversion->precision);
        bool away = rounds_away(value < 0, bits & unit, bits & unit / 2, bits & (unit / 2 - 1));
        bits = (bits & -unit) + (away ? unit : 0);
        if (away && bits == 0) {
            bits = 1ul << 60;
            exponent += 4;
        }
    }
    for (; bits != 0; bits <<= 4)
        digits->text[digits->count++] = bits >> 60 < 10 ? '0' + (bits >> 60) : conversion->letter + (bits >> 60) - 10;
    return exponent;
}

/* Writes `length` digits from index `from`, which may lie outside the written ones. */
static void write_digits(struct sink *sink, const struct digits *digits, long from, long length)
{
    long zeros = from >= 0 ? 0 : -from < length ? -from : length;
    long present = digits->count - (from + zeros);
    present = present < 0 ? 0 : present < length - zeros ? present : length - zeros;
    if (zeros > 0)
        __sink_fill(sink, '0', zeros);
    if (present > 0)
        __sink_write(sink, digits->text + from + zeros, present);
    if (length > zeros + present)
        __sink_fill(sink, '0', length - zeros - present);
}

static void write_word(struct sink *sink, struct conversion conversion, const char *sign, const char *word)
{
    conversion.flags &= ~FLAG_ZERO;
    size_t padding = __begin_field(sink, &conversion, sign, 3);
    __sink_write(sink, word, 3);
    __sink_fill(sink, ' ', padding);
}

void __format_float(struct sink *sink, const struct conversion *conversion, long double value)
{
    char style = conversion->letter | 0x20;
    char to_case = conversion->letter - style;
    bool alternate = conversion->flags & FLAG_ALTERNATE;
    char prefix[4] = {0};
    prefix[0] = signbit(value) ? '-' : conversion->flags & FLAG_PLUS ? '+' : conversion->flags & FLAG_SPACE ? ' ' : 0;
    if (!isfinite(value)) {
        write_word(sink, *conversion, prefix, isnan(value) ? (to_case ? "NAN" : "nan") : to_case ? "INF" : "inf");
        return;
    }

    char buffer[MAX_DIGITS + 4 * CHUNK_DIGITS];
    struct digits digits = {buffer, 0, 1};
    long precision = conversion->precision < 0 ? 6 : conversion->precision;
    bool trims = style == 'a' ? conversion->precision < 0 : style == 'g' && !alternate;
    int exponent = 0;
    if (style == 'a') {
        char *radix = prefix + (prefix[0] != 0);
        radix[0] = '0';
        radix[1] = 'x' + to_case;
        exponent = value == 0 ? 0 : to_hexadecimal(&digits, value, conversion);
    } else {
        precision -= style == 'g' && precision > 0;
        if (value != 0)
            to_decimal(&digits, value, precision + (style != 'f'), style == 'f');
        exponent = digits.point - 1;
    }
    if (style == 'g' && exponent >= -4 && exponent <= precision) {
        style = 'f';
        precision -= exponent;
    }

    char suffix_buffer[8];
    char *suffix_end = suffix_buffer + sizeof suffix_buffer;
    char *suffix = suffix_end;
    if (style != 'f') {
        suffix = write_backwards(suffix, exponent < 0 ? -exponent : exponent, style == 'a' ? 1 : 2);
        *--suffix = exponent < 0 ? '-' : '+';
        *--suffix = (style == 'a' ? 'p' : 'e') + to_case;
        digits.point = 1;
    }
    if (trims)
        precision = digits.count > digits.point ? digits.count - digits.point : 0;
    long whole_length = digits.point > 0 ? digits.point : 1;
    bool has_point = precision > 0 || alternate;
    size_t length = whole_length + has_point + precision + (suffix_end - suffix);
    size_t padding = __begin_field(sink, conversion, prefix, length);
    write_digits(sink, &digits, digits.point - whole_length, whole_length);
    __sink_write(sink, ".", has_point);
    write_digits(sink, &digits, digits.point, precision);
    __sink_write(sink, suffix, suffix_end - suffix);
    __sink_fill(sink, ' ', padding);
}
