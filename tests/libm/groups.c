/* Reads pairs of an extended expression and a text, the latter after a colon, and prints what each group matched. */
#include <regex.h>
#include <stdio.h>

int main(void)
{
    char pattern[500], text[100];
    while (scanf("%499s %99s", pattern, text) == 2) {
        regex_t regex;
        regmatch_t groups[100];
        if (regcomp(&regex, pattern, REG_EXTENDED) != 0)
            return 1;
        if (regexec(&regex, text + 1, 100, groups, 0) == 0)
            for (size_t i = 0; i <= regex.re_nsub; i++)
                printf("(%d,%d)", groups[i].rm_so, groups[i].rm_eo);
        puts("");
        regfree(&regex);
    }
}
