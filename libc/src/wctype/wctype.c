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
    const unsigned *run = __unicode_runs;
    for (unsigned count = c < 128 ? 16 : __unicode_run_count; count > 1; count -= count / 2)
        if (run[count / 2] >> 8 <= c)
            run += count / 2;
    return *run & 0xff;
}

static int kind(wint_t c)
{
    return properties(c) & KIND_BITS;
}

static wint_t convert(wint_t c, const struct case_map *map)
{
    const struct case_run *run = map->runs; /* the first is ASCII's */
    for (int count = c < 128 || !is_known(c) ? 1 : map->count; count > 1; count -= count / 2)
        if (run[count / 2].first <= c)
            run += count / 2;
    wint_t offset = c - run->first;
    return offset <= run->span && !(offset & (run->stride - 1)) ? c + run->distance : c;
}

wint_t towlower(wint_t c) { return convert(c, &__to_lower); }
wint_t towupper(wint_t c) { return convert(c, &__to_upper); }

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
        return (wctrans_t)&__to_lower;
    return strcmp(name, "toupper") == 0 ? (wctrans_t)&__to_upper : NULL;
}

wint_t towctrans(wint_t c, wctrans_t mapping)
{
    return mapping ? convert(c, (const struct case_map *)mapping) : c;
}

int wcwidth(wchar_t c)
{
    int found = properties(c);
    if ((found & KIND_BITS) < SPACE)
        return c == 0 ? 0 : -1;
    return found & WIDE ? 2 : found & ZERO_WIDTH ? 0 : 1;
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
