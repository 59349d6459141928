/* Shell patterns. After a mismatch only the latest * takes one character more: whatever an earlier one could gain by
 * growing, the latest can too. So the time is at most the product of the two lengths. */
#include "pattern/characters.h"
#include <fnmatch.h>
#include <regex.h>

/* Matches one character with one item of the pattern, moving past both. `literal_only` keeps ? and [ from matching. */
static bool match_item(const char **pattern, const char **name, int flags, bool literal_only)
{
    int character = next_character(name, -1);
    int wanted = next_character(pattern, -1);
    if (wanted == '?')
        return !literal_only;
    if (wanted == '[') {
        int options = (flags & FNM_CASEFOLD ? BRACKET_ANY_CASE : 0) | (flags & FNM_NOESCAPE ? 0 : BRACKET_ESCAPES);
        int result = __match_bracket(pattern, character, options | BRACKET_SHELL);
        if (result != -REG_EBRACK) /* an unclosed [ is an ordinary character */
            return result > 0 && !literal_only;
    } else if (wanted == '\\' && !(flags & FNM_NOESCAPE)) {
        wanted = next_character(pattern, -1);
    }
    return wanted == character || ((flags & FNM_CASEFOLD) && towlower(wanted) == towlower(character));
}

int fnmatch(const char *pattern, const char *name, int flags)
{
    const char *start = name;
    const char *after_star = NULL, *star_end = NULL;
    bool paths = flags & FNM_PATHNAME;
    for (;;) {
        bool hidden = (flags & FNM_PERIOD) && *name == '.' && (name == start || (paths && name[-1] == '/'));
        if (*pattern == '*') {
            if (hidden)
                return FNM_NOMATCH;
            after_star = ++pattern;
            star_end = name;
        } else if (!*pattern && (!*name || (*name == '/' && (flags & FNM_LEADING_DIR)))) {
            return 0;
        } else if (!*pattern || !*name || !match_item(&pattern, &name, flags, hidden || (paths && *name == '/'))) {
            if (!after_star || !*star_end || (paths && *star_end == '/'))
                return FNM_NOMATCH;
            next_character(&star_end, -1);
            pattern = after_star;
            name = star_end;
        }
    }
}
