/* Reading floating-point numbers, correctly rounded.
 *
 * The digits make a long integer, and the value is that times 5^e * 2^e. The fives are multiplied in or divided out
 * 27 at a time, which is as many as fit a limb; the twos only move the exponent. An everyday number takes one step. */
#include "internal/libc.h"
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "float/natural.h"
#include "stdio/conversion.h"

enum { FIVES_PER_LIMB = 27, DECIMAL_RANGE = 4970 };

struct reading {
    struct natural digits;
    long count;   /* of significant digits kept */
    long scale;   /* the value is digits * base^scale */
    bool inexact; /* something other than zeros was dropped */
};

static bool accept(struct source *source, int character)
{
    int next = source_peek(source);
    if ((character >= 'a' ? next | 0x20 : next) != character)
        return false;
    source_skip(source);
    return true;
}

static bool accept_word(struct source *source, const char *word)
{
    while (*word && accept(source, *word))
        word++;
    return *word == 0;
}

/* Returns whether it was a minus. */
static bool accept_sign(struct source *source)
{
    return !accept(source, '+') && accept(source, '-');
}

static inline unsigned digit_value(int character)
{
    if ((unsigned)character - '0' < 10)
        return character - '0';
    return (unsigned)(character | 0x20) - 'a' < 26 ? (character | 0x20) - 'a' + 10 : 36;
}

static void multiply_add(struct natural *number, uint64_t factor, uint64_t addend)
{
    uint64_t carry = multiply_limbs(number, factor, addend);
    if (carry != 0)
        number->limbs[number->length++] = carry;
}

/* Reads digits with at most one point among them, and returns whether there were any. */
static bool read_digits(struct source *source, unsigned base, struct reading *reading)
{
    long limit = base == 10 ? MAX_DIGITS : 32;
    long count = 0, scale = 0;
    uint64_t chunk = 0, factor = 1;
    bool any = false, after_point = false;
    for (;; source_skip(source)) {
        int character = source_peek(source);
        unsigned digit = digit_value(character);
        if (digit >= base) {
            if (character != '.' || after_point)
                break;
            after_point = true;
            continue;
        }
        any = true;
        scale -= after_point;
        if (count == limit) {
            scale++;
            reading->inexact |= digit != 0;
        } else if (count > 0 || digit != 0) {
            if (factor > CHUNK / 10) {
                multiply_add(&reading->digits, factor, chunk);
                chunk = 0;
                factor = 1;
            }
            chunk = chunk * base + digit;
            factor *= base;
            count++;
        }
    }
    multiply_add(&reading->digits, factor, chunk);
    reading->count = count;
    reading->scale = scale;
    return any;
}

/* Returns 0 if there is no exponent; otherwise moves *end past it. */
static long read_exponent(struct source *source, int letter, size_t *end)
{
    if (!accept(source, letter))
        return 0;
    bool negative = accept_sign(source);
    long exponent = 0;
    for (unsigned digit; (digit = digit_value(source_peek(source))) < 10; *end = source->consumed) {
        if (exponent < 1l << 50)
            exponent = exponent * 10 + digit;
        source_skip(source);
    }
    return negative ? -exponent : exponent;
}

static uint64_t power_of_five(long exponent)
{
    uint64_t power = 1, square = 5;
    for (int left = exponent < FIVES_PER_LIMB ? exponent : FIVES_PER_LIMB; left != 0; left >>= 1, square *= square)
        power *= left & 1 ? square : 1;
    return power;
}

/* Turns digits * 10^scale into digits * 2^(the result). */
static long to_binary(struct reading *reading)
{
    struct natural *number = &reading->digits;
    long scale = reading->scale;
    if (labs(scale + reading->count) > DECIMAL_RANGE)
        return scale + reading->count > 0 ? 1l << 30 : -(1l << 30);
    for (long left = scale; left > 0; left -= FIVES_PER_LIMB)
        multiply_add(number, power_of_five(left), 0);
    if (scale >= 0)
        return scale;

    /* Append enough zeros for the quotient to have 66 bits; a five takes away fewer than 2.33. */
    long bits = 64 * number->length - __builtin_clzl(number->limbs[number->length - 1]);
    long missing = 67 + -scale * 233 / 100 + 1 - bits;
    int added = missing > 0 ? (missing + 63) / 64 : 0;
    number->length += added;
    for (int i = number->length; i-- > 0;)
        number->limbs[i] = i >= added ? number->limbs[i - added] : 0;
    for (long left = -scale; left > 0; left -= FIVES_PER_LIMB)
        reading->inexact |= divide_limbs(number, power_of_five(left)) != 0;
    return scale - 64 * added;
}

static long double round_reading(struct reading *reading, long exponent, bool negative, enum float_type type)
{
    const uint64_t *limbs = reading->digits.limbs;
    int top = reading->digits.length - 1;
    int zeros = __builtin_clzl(limbs[top]);
    uint64_t second = top >= 1 ? limbs[top - 1] : 0;
    uint64_t high = limbs[top] << zeros | second >> 1 >> (63 - zeros);
    uint64_t low = second << zeros | (top >= 2 ? limbs[top - 2] >> 1 >> (63 - zeros) : 0);
    for (int i = 0; i <= top - 2; i++)
        reading->inexact |= limbs[i] << (i == top - 2 ? zeros : 0) != 0;
    int precision = type == SCAN_FLOAT ? FLT_MANT_DIG : type == SCAN_DOUBLE ? DBL_MANT_DIG : LDBL_MANT_DIG;
    uint128 significand = (uint128)high << 64 | low | reading->inexact;
    return __round_to_precision(negative, significand, exponent + 64 * (top - 1) - zeros, precision, &errno);
}

/* Reads "inf", "infinity", "nan" or "nan(tag)". Returns where the number ends, or 0. */
static size_t read_word(struct source *source, long double *value)
{
    bool infinite = (source_peek(source) | 0x20) == 'i';
    if (!accept_word(source, infinite ? "inf" : "nan"))
        return 0;
    *value = infinite ? INFINITY : NAN;
    size_t end = source->consumed;
    if (infinite)
        return accept_word(source, "inity") ? source->consumed : end;
    if (!accept(source, '('))
        return end;
    while (digit_value(source_peek(source)) < 36 || source_peek(source) == '_')
        source_skip(source);
    return accept(source, ')') ? source->consumed : end;
}

size_t __scan_float(struct source *source, enum float_type type, long double *value)
{
    size_t start = source->consumed;
    bool negative = accept_sign(source);
    *value = 0;
    size_t end = 0;
    if (digit_value(source_peek(source)) >= 10 && source_peek(source) != '.') {
        end = read_word(source, value);
    } else {
        struct reading reading;
        reading.digits.length = 0;
        reading.inexact = false;
        if (accept(source, '0'))
            end = source->consumed;
        bool hexadecimal = end != 0 && accept(source, 'x');
        if (read_digits(source, hexadecimal ? 16 : 10, &reading) || (end != 0 && !hexadecimal)) {
            end = source->consumed;
            long exponent = read_exponent(source, hexadecimal ? 'p' : 'e', &end);
            reading.scale = exponent + (hexadecimal ? 4 : 1) * reading.scale;
            if (reading.count > 0) {
                *value = round_reading(&reading, hexadecimal ? reading.scale : to_binary(&reading), negative, type);
                return end - start;
            }
        }
    }
    if (end == 0)
        return 0;
    *value = negative ? -*value : *value;
    return end - start;
}

static long double from_string(const char *text, char **end, enum float_type type)
{
    const char *start = text;
    while (*start == ' ' || (unsigned)*start - '\t' < 5)
        start++;
    struct source source = {.next = (const unsigned char *)start};
    long double value;
    size_t length = __scan_float(&source, type, &value);
    if (end)
        *end = (char *)(length > 0 ? start + length : text);
    return value;
}

float strtof(const char *text, char **end) { return from_string(text, end, SCAN_FLOAT); }
double strtod(const char *text, char **end) { return from_string(text, end, SCAN_DOUBLE); }
long double strtold(const char *text, char **end) { return from_string(text, end, SCAN_LONG_DOUBLE); }
double atof(const char *text) { return from_string(text, NULL, SCAN_DOUBLE); }
