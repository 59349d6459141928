/* printf to a new string or to a file descriptor. */
#include "stdio/stream.h"
#include "stdio/format.h"
#include <stdlib.h>
#include <string.h>

int vasprintf(char **result, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, arguments);
    if (length < 0 || !(*result = malloc(length + 1UL)))
        length = -1;
    else if ((size_t)length < sizeof small)
        memcpy(*result, small, length + 1);
    else
        vsnprintf(*result, length + 1UL, format, again);
    va_end(again);
    return length;
}

int vdprintf(int fd, const char *format, va_list arguments)
{
    unsigned char buffer[BUFSIZ];
    FILE stream = {
        .flags = STREAM_WRITES, .fd = fd, .buffer = buffer, .functions = &__descriptor_functions, .buffering = _IONBF
    };
    stream.cookie = &stream;
    return vfprintf(&stream, format, arguments);
}

int asprintf(char **text, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vasprintf(text, format, arguments));
}

int dprintf(int fd, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(format, vdprintf(fd, format, arguments));
}

char *gcvt(double value, int digits, char *text)
{
    sprintf(text, "%.*g", digits < 17 ? digits : 17, value);
    return text;
}
