#include "pattern/characters.h"
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

int __next_wide_character(const char **text, size_t limit)
{
    wchar_t character;
    long length = MB_CUR_MAX > 1 ? mbrtowc(&character, *text, limit, &(mbstate_t){0}) : -1;
    if (length <= 0)
        return STRAY_BYTE + (unsigned char)*(*text)++;
    *text += length;
    return character;
}

/* A character, [.c.] or [=c=]; or an error negated. */
static int read_element(const char **pattern, int flags)
{
    char mark = (*pattern)[0] == '[' ? (*pattern)[1] : 0;
    if (mark == '.' || mark == '=') {
        const char *end = (*pattern)[2] ? strstr(*pattern + 3, mark == '.' ? ".]" : "=]") : NULL;
        if (!end)
            return -REG_EBRACK;
        *pattern += 2;
        int character = next_character(pattern, -1);
        bool is_single = *pattern == end;
        *pattern = end + 2;
        return is_single ? character : -REG_ECOLLATE;
    }
    if (**pattern == '\\' && (flags & BRACKET_ESCAPES))
        ++*pattern;
    return **pattern ? next_character(pattern, -1) : -REG_EBRACK;
}

int __match_bracket(const char **pattern, int character, int flags)
{
    const char *next = *pattern;
    bool negated = *next == '^' || (*next == '!' && (flags & BRACKET_SHELL));
    next += negated;
    int cases[3] = {character, towlower(character), towupper(character)};
    int case_count = flags & BRACKET_ANY_CASE ? 3 : 1;
    bool found = false;
    do {
        wctype_t class = 0;
        int first = 0, last = -1;
        if (next[0] == '[' && next[1] == ':') {
            const char *end = strstr(next + 2, ":]");
            if (!end)
                return -REG_EBRACK;
            char name[8] = {0};
            class = wctype(memcpy(name, next + 2, smaller(end - next - 2, sizeof name - 1)));
            if (!class)
                return -REG_ECTYPE;
            next = end + 2;
        } else {
            first = last = read_element(&next, flags);
            if (first >= 0 && next[0] == '-' && next[1] != ']') {
                next++;
                last = read_element(&next, flags);
            }
            if (last < 0)
                return last;
            if (last < first && !(flags & BRACKET_SHELL))
                return -REG_ERANGE;
        }
        for (int i = 0; i < case_count; i++)
            found |= (cases[i] >= first && cases[i] <= last) || iswctype(cases[i], class);
    } while (*next != ']');
    *pattern = next + 1;
    return found != negated;
}
