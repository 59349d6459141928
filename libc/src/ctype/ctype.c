/* In both locales, only ASCII characters belong to any class. */
#include "internal/libc.h"
#include <ctype.h>

enum {
    BLANK = 0x0001, CONTROL = 0x0002, PUNCTUATION = 0x0004, ALPHANUMERIC = 0x0008,
    UPPER = 0x0100, LOWER = 0x0200, LETTER = 0x0400, DIGIT = 0x0800,
    HEXADECIMAL = 0x1000, SPACE = 0x2000, PRINTABLE = 0x4000, VISIBLE = 0x8000
};

enum {
    C = CONTROL,
    W = CONTROL | SPACE,
    T = W | BLANK,
    B = PRINTABLE | SPACE | BLANK,
    P = PRINTABLE | VISIBLE | PUNCTUATION,
    D = PRINTABLE | VISIBLE | ALPHANUMERIC | DIGIT | HEXADECIMAL,
    U = PRINTABLE | VISIBLE | ALPHANUMERIC | LETTER | UPPER,
    L = PRINTABLE | VISIBLE | ALPHANUMERIC | LETTER | LOWER,
    UX = U | HEXADECIMAL,
    LX = L | HEXADECIMAL
};

const unsigned short __ctype_classes[384] = {
    [128] =
    C,  C,  C,  C,  C,  C,  C,  C,  C,  T,  W,  W,  W,  W,  C,  C,
    C,  C,  C,  C,  C,  C,  C,  C,  C,  C,  C,  C,  C,  C,  C,  C,
    B,  P,  P,  P,  P,  P,  P,  P,  P,  P,  P,  P,  P,  P,  P,  P,
    D,  D,  D,  D,  D,  D,  D,  D,  D,  D,  P,  P,  P,  P,  P,  P,
    P,  UX, UX, UX, UX, UX, UX, U,  U,  U,  U,  U,  U,  U,  U,  U,
    U,  U,  U,  U,  U,  U,  U,  U,  U,  U,  U,  P,  P,  P,  P,  P,
    P,  LX, LX, LX, LX, LX, LX, L,  L,  L,  L,  L,  L,  L,  L,  L,
    L,  L,  L,  L,  L,  L,  L,  L,  L,  L,  L,  P,  P,  P,  P,  C,
};

int (isalnum)(int c)
{
    return isalnum(c);
}

int (isalpha)(int c)
{
    return isalpha(c);
}

int (isblank)(int c)
{
    return isblank(c);
}

int (iscntrl)(int c)
{
    return iscntrl(c);
}

int (isdigit)(int c)
{
    return isdigit(c);
}

int (isgraph)(int c)
{
    return isgraph(c);
}

int (islower)(int c)
{
    return islower(c);
}

int (isprint)(int c)
{
    return isprint(c);
}

int (ispunct)(int c)
{
    return ispunct(c);
}

int (isspace)(int c)
{
    return isspace(c);
}

int (isupper)(int c)
{
    return isupper(c);
}

int (isxdigit)(int c)
{
    return isxdigit(c);
}

int (isascii)(int c)
{
    return isascii(c);
}

int toascii(int c)
{
    return c & 127;
}

int tolower(int c)
{
    return c - 'A' + 0u < 26 ? c + ('a' - 'A') : c;
}

int toupper(int c)
{
    return c - 'a' + 0u < 26 ? c - ('a' - 'A') : c;
}
