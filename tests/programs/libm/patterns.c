#define _GNU_SOURCE
#include <fnmatch.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static void match(const char *pattern, int flags, const char *text)
{
    regex_t regex;
    regmatch_t groups[5];
    char message[64];
    int error = regcomp(&regex, pattern, flags);
    printf("%s:", pattern);
    if (!error) {
        error = regexec(&regex, text, 5, groups, 0);
        for (size_t i = 0; !error && i <= regex.re_nsub; i++)
            printf(" %d-%d", groups[i].rm_so, groups[i].rm_eo);
        regfree(&regex);
    }
    regerror(error, NULL, message, sizeof message);
    printf(" %s\n", message);
}

int main(void)
{
    match("a|ab|abc", REG_EXTENDED, "xabcd");
    match("(wee|week)(knights|night)", REG_EXTENDED, "weeknights");
    match("^([a-z]+)@([a-z]+)(\\.com)?$", REG_EXTENDED | REG_ICASE, "Ann@Example");
    match("(a*)*", REG_EXTENDED, "b");
    match("(ab){2,3}", REG_EXTENDED, "abababab");
    match("\\<\\([a-z]*\\) \\1\\>", 0, "this is is it");
    match("^b.*$", REG_NEWLINE, "a\nbc\nd");
    const char *wrong[] = {"(", "[a", "[z-a]", "[[:foo:]]", "a{2,1}", "a{1", "*a", "a\\", "\\1"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        match(wrong[i], REG_EXTENDED, "");

    /* Plain backtracking would never finish these. */
    char many[101] = {0};
    memset(many, 'a', 100);
    match("(a|aa)*(a*)*b", REG_EXTENDED, many);
    printf("%d\n", fnmatch("*a*a*a*a*a*a*a*a*a*a*a*a*b", many, 0));
    printf("%d %d %d\n", fnmatch("*.c", "d/a.c", FNM_PATHNAME), fnmatch("*", ".a", FNM_PERIOD), fnmatch("[", "[", 0));

    printf("%d %x\n", !!iswalpha(0xe9), towupper(0xe9));
    setlocale(LC_ALL, "C.UTF-8");
    printf("%d %x %x %d %d\n", !!iswalpha(0xe9), towupper(0xe9), towlower(0x416), !!iswlower(0xdf), !!iswspace(0x2003));
    printf("%d %d %d %d\n", wcwidth(0x4e2d), wcwidth(0x301), wcwidth('\n'), wcswidth(L"a\u4e2d\U0001f600", 9));
    match("^.[[:upper:]]\u00e9+$", REG_EXTENDED, "\u4e2d\u0416\u00e9\u00e9");
    printf("%d\n", fnmatch("?", "\u4e2d", 0));
}
