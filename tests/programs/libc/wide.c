#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

int main(void)
{
    wchar_t wide[40], word[10], *end;
    char narrow[40];
    printf("%s %zu %d\n", setlocale(LC_ALL, NULL), MB_CUR_MAX, wctomb(narrow, L'é'));
    printf("%d %s\n", !setlocale(LC_ALL, "no such"), setlocale(LC_CTYPE, "C.UTF-8"));
    char *saved = strdup(setlocale(LC_ALL, NULL));
    setlocale(LC_ALL, "C");
    setlocale(LC_ALL, saved);
    printf("%s %s\n", setlocale(LC_CTYPE, NULL), setlocale(LC_NUMERIC, NULL));

    printf("%zu", mbstowcs(wide, "aé€😀", 40));
    printf(" %zu [%12ls|%.4ls|%lc]\n", wcstombs(NULL, wide, 0), wide, wide, wide[3]);
    const char *bad[] = {"\x80", "\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xe2\x82", "\xe2\x82x"};
    for (int i = 0; i < 6; i++)
        printf("%zd%c", mbrtowc(NULL, bad[i], strlen(bad[i]), &(mbstate_t){0}), i < 5 ? ' ' : '\n');

    mbstate_t state = {0};
    char16_t high, low;
    printf("%zd", mbrtoc16(&high, "😀", 4, &state));
    printf(" %zd", mbrtoc16(&low, "", 1, &state));
    c16rtomb(narrow, high, &state);
    printf(" %x %x %.*s\n", high, low, (int)c16rtomb(narrow, low, &state), narrow);

    int count = swprintf(wide, 40, L"π=%4.2f|%4ls|%-4.2s|%lc", 3.14159, L"é€", "é€x", L'😀');
    printf("%d %ls %d\n", count, wide, swprintf(word, 3, L"abc"));
    int number;
    count = swscanf(L"№ 12 αβγδ é", L"№%d %l[α-γ]%*c %s", &number, word, narrow);
    printf("%d %d %ls %s\n", count, number, word, narrow);
    printf("%ld", wcstol(L" 0x1fé", &end, 0));
    printf(" %ls %g %ls\n", end, wcstod(L"2.5e1", NULL), wcsstr(L"añb", L"ñ"));

    FILE *file = fopen("text", "w+");
    fwprintf(file, L"%d€ übrig\n", 5);
    rewind(file);
    fwscanf(file, L"%d", &number);
    ungetwc(fgetwc(file), file);
    printf("%d %d %ls", fwide(file, 0) > 0, number, fgetws(wide, 40, file));
}
