#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int by_version(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void convert(const char *text, int base)
{
    char *end;
    errno = 0;
    long value = strtol(text, &end, base);
    printf("'%s': %ld, rest '%s', range %d;", text, value, end, errno == ERANGE);
    errno = 0;
    unsigned long magnitude = strtoul(text, NULL, base);
    printf(" %lu, range %d\n", magnitude, errno == ERANGE);
}

int main(void)
{
    char text[32] = "  one, two,,three ", *rest = (char[]){"a::b"};
    for (char *word = strtok(text, ", "); word; word = strtok(NULL, ", "))
        printf("[%s]", word);
    while (rest)
        printf("<%s>", strsep(&rest, ":"));
    printf("\n%s\n", strncat(strncpy(text, "abc", 8), "defgh", 2));
    printf("%s %s %s %s\n", strrchr("a/b/c", '/'), strpbrk("hello", "ol"), strcasestr("aBCd", "bc"), strstr("ab", ""));
    printf("%zu %zu %d %d\n", strspn("aabc", "ab"), strcspn("xyz", "q"), !strcasecmp("Ab", "aB"), ffs(40));

    static char haystack[100000], needle[3000];
    memset(haystack, 'a', sizeof haystack - 1);
    memset(needle, 'a', sizeof needle - 1);
    needle[1500] = 'b';
    printf("%d", strstr(haystack, needle) == NULL);
    haystack[90000] = 'b';
    printf(" %td\n", strstr(haystack, needle) - haystack);

    char *versions[] = {"10", "9", "1", "0", "09", "010", "01", "00", "000", "a2", "a10", "a1b", "a"};
    qsort(versions, 13, sizeof *versions, by_version);
    for (int i = 0; i < 13; i++)
        printf("%s%c", versions[i], i < 12 ? ' ' : '\n');

    const char *paths[] = {"/usr/lib", "/usr/", "usr", "/", ".", "", "a//b//", "/a"};
    for (int i = 0; i < 8; i++)
        printf("'%s': %s %s\n", paths[i], dirname(strdupa(paths[i])), basename(strdupa(paths[i])));

    int (*classes[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph,
                             islower, isprint, ispunct, isspace, isupper, isxdigit};
    for (int i = 0; i < 12; i++) {
        int sum = 0;
        for (int c = EOF; c < 256; c++)
            sum += classes[i](c) ? c * c + toupper(c) - tolower(c) : 0;
        printf("%d%c", sum, i < 11 ? ' ' : '\n');
    }

    const char *numbers[] = {" -42x", "0x1F", "0x", "089", "+", "9223372036854775808", "-9223372036854775808",
                             "-18446744073709551616"};
    for (int i = 0; i < 8; i++)
        convert(numbers[i], 0);
    convert("Zz!", 36);
    printf("%s; %s; %s\n", strerror(ENOENT), strerror(-7), strsignal(11));
}
