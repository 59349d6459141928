/* regcomp, regexec, fnmatch and glob on random patterns. */
#include "random.h"
#include <fnmatch.h>
#include <glob.h>
#include <regex.h>

#define JOIN(text, pieces, most) \
    text[0] = 0; \
    for (int count = below(most + 1); count > 0; count--) \
        strcat(text, PICK(pieces))

static void try_regex(void)
{
    static const char *const extended[] = {"a", "b", "a", "B", ".", "*", "+", "?", "|", "(", ")", "(a|ab)", "(b*)",
                                           "[ab]", "[^a]", "{2}", "{1,2}", "{,1}", "[[:upper:]]", "\\w", "[", "{"};
    static const char *const basic[] = {"a", "b", "a", ".", "b*", "\\(", "\\)", "\\(a*\\)", "\\(.\\)", "\\1", "\\|",
                                        "a\\{1,2\\}", "+", "[]a-c]", "(", "b\\+"};
    static const char *const letters[] = {"a", "a", "b", "b", "B", "c", " ", "\n"};
    static const char *const starts[] = {"", "", "", "^", "\\<"}, *const ends[] = {"", "", "", "$", "\\b"};
    char body[128], pattern[140], text[16];
    int flags = below(8);
    if (flags & REG_EXTENDED) {
        JOIN(body, extended, 6);
    } else {
        JOIN(body, basic, 6);
    }
    strcat(strcpy(pattern, PICK(starts)), body);
    strcat(pattern, PICK(ends));
    regex_t regex;
    int error = regcomp(&regex, pattern, flags);
    printf("/%s/%d %s", pattern, flags, error ? "refused" : "");
    for (int i = 0; i < 4; i++) {
        JOIN(text, letters, 8);
        int options = below(4);
        regmatch_t match = {-1, -1};
        if (error)
            continue;
        regexec(&regex, text, 1, &match, options);
        for (char *newline; (newline = strchr(text, '\n'));)
            *newline = 'N';
        printf(" '%s'%d %d-%d", text, options, match.rm_so, match.rm_eo);
    }
    puts("");
    if (!error)
        regfree(&regex);
}

static void try_fnmatch(void)
{
    static const char *const pieces[] = {"a", "b", "*", "*", "?", "/", ".", "[ab]", "[!a]", "[a-c]", "\\*", "A"};
    static const char *const letters[] = {"a", "a", "b", "/", ".", "*"};
    char pattern[64], name[8];
    JOIN(pattern, pieces, 4);
    JOIN(name, letters, 4);
    int flags = below(32);
    if (strstr(pattern, "*?")) /* after these, glibc can take any period for a leading one */
        flags &= ~FNM_PERIOD;
    printf("%s %s %d %d\n", pattern, name, flags, fnmatch(pattern, name, flags));
}

static void try_glob(void)
{
    static const char *const patterns[] = {"*", "*/e", "*/*.c", ".*", "d/[ab].?", "*/e/../a*", "none*", "d",
                                           "{d/a,top}.c", "d/\\a.c", "d//*", "", "top.c/*"};
    static const int options[] = {0, GLOB_MARK, GLOB_NOCHECK, GLOB_BRACE, GLOB_NOESCAPE, GLOB_DOOFFS};
    for (size_t i = 0; i < COUNT_OF(patterns) * COUNT_OF(options); i++) {
        glob_t found = {.gl_offs = 2};
        int result = glob(patterns[i / COUNT_OF(options)], options[i % COUNT_OF(options)], NULL, &found);
        printf("%s %d: %d", patterns[i / COUNT_OF(options)], options[i % COUNT_OF(options)], result);
        for (size_t n = 0; n < found.gl_pathc; n++)
            printf(" %s", found.gl_pathv[found.gl_offs + n]);
        puts("");
        globfree(&found);
    }
}

int main(int argc, char **argv)
{
    for (int round = atoi(argv[1]); round > 0; round--) {
        try_regex();
        try_fnmatch();
    }
    try_glob();
}
