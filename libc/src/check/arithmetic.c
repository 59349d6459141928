/* Puts mistakes in arithmetic into words. Each routine is given the operands, the operator's first character, and the
 * width and signedness of the type; the site names the type and the right operand. */
#include "check/check.h"

static const char *spelled(long operator)
{
    return operator == '<' ? "<<" : operator == '>' ? ">>" : __check_text("%c", (int)operator);
}

static const char *number(long value, long is_signed)
{
    return is_signed ? __check_text("%ld", value) : __check_text("%lu", (unsigned long)value);
}

static void note_right_operand(const struct site *site, long value)
{
    const char *text = TEXT(site, subject);
    if (*text && !strchr("-0123456789", *text))
        __check_note("'%s' is %ld", text, value);
}

void __check_overflowed(long left, long right, long operator, long bits)
{
    const struct site *site = __check_frame->site;
    long largest = -1UL >> (65 - bits);
    const char *sum = left ? __check_text("%ld %s %ld", left, spelled(operator), right) : __check_text("-(%ld)", right);
    __check_report("signed-overflow", site, "%s does not fit in '%s'", sum, TEXT(site, detail));
    __check_note("'%s' holds %ld to %ld", TEXT(site, detail), -largest - 1, largest);
    __check_note_callers(NULL);
    __check_stop(bits < 64 ? "convert an operand to 'long' first, or use 'unsigned' if it is meant to wrap around"
                           : "test the operands first, or use 'unsigned long' if it is meant to wrap around");
}

void __check_divided_by_zero(long left, long right, long operator, long bits, long is_signed)
{
    const struct site *site = __check_frame->site;
    __check_report("division-by-zero", site, "%s %s 0 divides by zero", number(left, is_signed), spelled(operator));
    note_right_operand(site, right);
    __check_note_callers(NULL);
    __check_stop("test the divisor first, and decide what the result should be when it is 0");
}

void __check_shifted_too_far(long left, long right, long operator, long bits, long is_signed)
{
    const struct site *site = __check_frame->site;
    const char *sum = __check_text("%s %s %ld", number(left, is_signed), spelled(operator), right);
    if (right < 0)
        __check_report("bad-shift", site, "%s shifts by a negative count", sum);
    else
        __check_report("bad-shift", site, "%s shifts by too much for the %ld bits of '%s'", sum, bits,
                       TEXT(site, detail));
    note_right_operand(site, right);
    __check_note_callers(NULL);
    const char *or_widen = bits < 64 && right > 0 && right < 64 ? ", or shift a 64-bit value, as in 1UL << n" : "";
    __check_stop("keep the count from 0 to %ld%s", bits - 1, or_widen);
}
