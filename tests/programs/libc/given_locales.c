#define _GNU_SOURCE
#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wctype.h>

int main(void)
{
    locale_t utf8 = newlocale(LC_ALL_MASK, "C.UTF-8", 0), plain = newlocale(LC_ALL_MASK, "C", 0);
    printf("%d %d %d\n", !!iswalpha_l(L'é', utf8), !!iswalpha_l(L'é', plain), !!iswalpha(L'é'));
    printf("%x %x\n", towupper_l(L'é', utf8), towupper_l(L'é', plain));
    printf("%s %d\n", nl_langinfo_l(CODESET, utf8), uselocale(0) == LC_GLOBAL_LOCALE);
    printf("%d %c %d\n", !!isdigit_l('7', plain), toupper_l('q', utf8), strcasecmp_l("Ab", "aB", plain));
    char *end, text[16];
    printf("%g", strtod_l("2.5e1x", &end, plain));
    printf(" %s %ld\n", end, strtol_l("-ff", NULL, 16, utf8));
    strftime_l(text, sizeof text, "%b %Y", &(struct tm){.tm_year = 70}, plain);
    puts(text);
    freelocale(utf8);
    freelocale(plain);
}
