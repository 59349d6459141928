#include "locale/locale.h"
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 64 };

static const char *const categories[LC_ALL] = {
    "LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES"
};

static char names[LC_ALL][NAME_SIZE] = {"C", "C", "C", "C", "C", "C"};

/* Any name with the UTF-8 codeset, such as en_US.UTF-8, stands for C.UTF-8. */
int __find_locale(int category, const char **name)
{
    const char *variables[] = {"LC_ALL", categories[category], "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables) && !(*name && **name); i++)
        *name = getenv(variables[i]);
    if (!*name || !**name || strcmp(*name, "C") == 0 || strcmp(*name, "POSIX") == 0) {
        *name = "C";
        return 0;
    }
    bool has_utf8 = strcasestr(*name, ".UTF-8") || strcasestr(*name, ".UTF8");
    return has_utf8 && strlen(*name) < NAME_SIZE && !strpbrk(*name, ";=") ? 1 : -1;
}

/* One name if all categories agree, and otherwise "LC_CTYPE=name;LC_NUMERIC=name;...". */
static char *describe_all(void)
{
    static char description[LC_ALL * (NAME_SIZE + sizeof "LC_MESSAGES=")];
    char *end = description;
    bool agree = true;
    for (int category = 0; category < LC_ALL; category++) {
        agree &= strcmp(names[category], names[0]) == 0;
        end = stpcpy(stpcpy(stpcpy(stpcpy(end, category ? ";" : ""), categories[category]), "="), names[category]);
    }
    return agree ? names[0] : description;
}

/* Puts the name that a request gives for this category in `chosen`, and returns as __find_locale does. */
static int choose(int category, const char *request, char *chosen)
{
    const char *part = strchr(request, '=') ? strstr(request, categories[category]) : NULL;
    if (part && (part = strchr(part, '='))) {
        *chosen = 0;
        request = strncat(chosen, part + 1, smaller(strcspn(part + 1, ";"), NAME_SIZE - 1));
    }
    int found = __find_locale(category, &request);
    if (found >= 0)
        memmove(chosen, request, strlen(request) + 1);
    return found;
}

char *setlocale(int category, const char *request)
{
    if (category < 0 || category > LC_ALL)
        return NULL;
    if (request) {
        char chosen[LC_ALL][NAME_SIZE];
        bool utf8 = __global_locale.is_utf8;
        memcpy(chosen, names, sizeof names);
        for (int each = 0; each < LC_ALL; each++) {
            if (category != LC_ALL && category != each)
                continue;
            int found = choose(each, request, chosen[each]);
            if (found < 0)
                return NULL;
            if (each == LC_CTYPE)
                utf8 = found;
        }
        memcpy(names, chosen, sizeof names);
        __global_locale.is_utf8 = utf8;
    }
    return category == LC_ALL ? describe_all() : names[category];
}

struct lconv *localeconv(void)
{
    enum { NONE = CHAR_MAX };
    static struct lconv conventions = {
        ".", "", "", "", "", "", "", "", "", "",
        NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE
    };
    return &conventions;
}
