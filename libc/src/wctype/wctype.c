/* Classes, cases and widths of wide characters. The C locale knows only ASCII. */
#include "internal/libc.h"
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "wctype/unicode.h"

static bool is_known(wint_t c)
{
    return c < 128 || (c < 0x110000 && MB_CUR_MAX > 1);
}

static int properties(wint_t c)
{
    if (!is_known(c))
        return UNASSIGNED;
    int first = 0;
    for (int limit = c < 128 ? 16 : __unicode_run_count; limit - first > 1;) {
        int middle = (first + limit) / 2;
        if (__unicode_runs[middle] >> 8 <= c)
            first = middle;
        else
            limit = middle;
    }
    return __unicode_runs[first] & 0xff;
}

static int kind(wint_t c)
{
    return properties(c) & KIND_BITS;
}

static wint_t convert(wint_t c, const struct case_run *run)
{
    for (; run->stride != 0 && run->first <= c; run++)
        if (c - run->first <= run->span && (c - run->first) % run->stride == 0 && is_known(c))
            return c + run->distance;
    return c;
}

wint_t towlower(wint_t c) { return convert(c, __to_lower_runs); }
wint_t towupper(wint_t c) { return convert(c, __to_upper_runs); }

int iswalnum(wint_t c) { return kind(c) >= LETTER; }
int iswalpha(wint_t c) { return iswalnum(c) && !iswdigit(c); }
int iswblank(wint_t c) { return c == '\t' || kind(c) == SPACE; }
int iswcntrl(wint_t c) { return kind(c) == CONTROL; }
int iswdigit(wint_t c) { return c - '0' < 10; }
int iswgraph(wint_t c) { return kind(c) >= SYMBOL; }
int iswlower(wint_t c) { return towupper(c) != c || kind(c) == LOWER; }
int iswprint(wint_t c) { return kind(c) >= SPACE; }
int iswpunct(wint_t c) { return kind(c) == SYMBOL; }
int iswspace(wint_t c) { return c - '\t' < 5 || kind(c) == SPACE || (c > 0xff && kind(c) == CONTROL); }
int iswupper(wint_t c) { return towlower(c) != c || kind(c) == UPPER; }
int iswxdigit(wint_t c) { return iswdigit(c) || (c | 0x20) - 'a' < 6; }

static const struct {
    char name[8];
    int (*test)(wint_t);
} classes[] = {
    {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
    {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
    {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
};

wctype_t wctype(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(classes[i].name, name) == 0)
            return i + 1;
    return 0;
}

int iswctype(wint_t c, wctype_t class)
{
    return class - 1 < COUNT_OF(classes) && classes[class - 1].test(c);
}

wctrans_t wctrans(const char *name)
{
    if (strcmp(name, "tolower") == 0)
        return (wctrans_t)__to_lower_runs;
    return strcmp(name, "toupper") == 0 ? (wctrans_t)__to_upper_runs : NULL;
}

wint_t towctrans(wint_t c, wctrans_t mapping)
{
    return mapping ? convert(c, (const struct case_run *)mapping) : c;
}

int wcwidth(wchar_t c)
{
    if (!iswprint(c))
        return c == 0 ? 0 : -1;
    return properties(c) & WIDE ? 2 : properties(c) & ZERO_WIDTH ? 0 : 1;
}

int wcswidth(const wchar_t *text, size_t limit)
{
    int total = 0;
    for (size_t i = 0; i < limit && text[i]; i++) {
        int width = wcwidth(text[i]);
        if (width < 0)
            return -1;
        total += width;
    }
    return total;
}
