/* The functions that are given a locale. Each calls its plain twin while that locale is the thread's own. */
#include "internal/libc.h"
#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#define IN_LOCALE(type, name, arguments, ...) \
    type name##_l(__VA_ARGS__, locale_t locale) \
    { \
        locale_t previous = uselocale(locale); \
        type result = name arguments; \
        uselocale(previous); \
        return result; \
    }

#define CLASS(name) IN_LOCALE(int, is##name, (c), int c) IN_LOCALE(int, isw##name, (c), wint_t c)
#define TO_INTEGER(type, name) IN_LOCALE(type, name, (text, end, base), const char *text, char **end, int base)
#define TO_FLOAT(type, name) IN_LOCALE(type, name, (text, end), const char *text, char **end)

CLASS(alnum) CLASS(alpha) CLASS(blank) CLASS(cntrl) CLASS(digit) CLASS(graph)
CLASS(lower) CLASS(print) CLASS(punct) CLASS(space) CLASS(upper) CLASS(xdigit)
IN_LOCALE(int, tolower, (c), int c)
IN_LOCALE(int, toupper, (c), int c)
IN_LOCALE(wint_t, towlower, (c), wint_t c)
IN_LOCALE(wint_t, towupper, (c), wint_t c)
IN_LOCALE(wctype_t, wctype, (name), const char *name)
IN_LOCALE(wctrans_t, wctrans, (name), const char *name)
IN_LOCALE(int, iswctype, (c, class), wint_t c, wctype_t class)
IN_LOCALE(wint_t, towctrans, (c, mapping), wint_t c, wctrans_t mapping)

IN_LOCALE(int, strcoll, (a, b), const char *a, const char *b)
IN_LOCALE(int, strcasecmp, (a, b), const char *a, const char *b)
IN_LOCALE(int, strncasecmp, (a, b, limit), const char *a, const char *b, size_t limit)
IN_LOCALE(size_t, strxfrm, (to, from, size), char *to, const char *from, size_t size)
IN_LOCALE(int, wcscoll, (a, b), const wchar_t *a, const wchar_t *b)
IN_LOCALE(int, wcscasecmp, (a, b), const wchar_t *a, const wchar_t *b)
IN_LOCALE(int, wcsncasecmp, (a, b, limit), const wchar_t *a, const wchar_t *b, size_t limit)
IN_LOCALE(size_t, wcsxfrm, (to, from, size), wchar_t *to, const wchar_t *from, size_t size)

IN_LOCALE(char *, strerror, (error), int error)
IN_LOCALE(char *, nl_langinfo, (item), nl_item item)
IN_LOCALE(size_t, strftime, (to, size, format, time), char *to, size_t size, const char *format, const struct tm *time)

TO_INTEGER(long, strtol)
TO_INTEGER(unsigned long, strtoul)
TO_INTEGER(long long, strtoll)
TO_INTEGER(unsigned long long, strtoull)
TO_FLOAT(float, strtof)
TO_FLOAT(double, strtod)
TO_FLOAT(long double, strtold)
