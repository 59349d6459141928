/* The only part of printf's engine that touches floating point, apart so that a target without it can replace it. */
#include "stdio/format.h"

void __format_float_argument(struct sink *sink, const struct conversion *conversion, va_list *arguments)
{
    long double value;
    if (conversion->flags & FLAG_LONG_DOUBLE)
        value = va_arg(*arguments, long double);
    else
        value = va_arg(*arguments, double);
    if (sink)
        __format_float(sink, conversion, value);
}
