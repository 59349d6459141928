/* Standard input and output without streams. These serve a program only if it turns out to use no stream at all. */
#include "eir/machine.h"
#include "stdio/format.h"

int getchar(void)
{
    int byte = __eir_getc();
    return byte ? byte : -1;
}

int putchar(int byte)
{
    __eir_putc(byte & 255);
    return byte & 255;
}

int puts(const char *text)
{
    unsigned length = 0;
    for (unsigned char byte; (byte = text[length]); length++)
        __eir_putc(byte);
    __eir_putc('\n');
    return (length + 1) & LIMB;
}

static void put_bytes(struct sink *sink, const char *data, size_t length)
{
    for (; length & LIMB; length--)
        __eir_putc((unsigned char)*data++);
}

int vprintf(const char *format, va_list arguments)
{
    struct sink sink = {.overflow = put_bytes};
    return __format(&sink, format, arguments, __format_text);
}

int printf(const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vprintf(format, arguments));
}
