/* Locales as objects. As there are only two, nothing is allocated. */
#include "locale/locale.h"
#include <errno.h>
#include <locale.h>

static struct __locale locales[2] = {{false}, {true}};
static _Thread_local locale_t in_use;

static locale_t find_in_use(void)
{
    return in_use;
}

locale_t newlocale(int categories, const char *name, locale_t base)
{
    int found = name ? __find_locale(LC_CTYPE, &name) : -1;
    if (found < 0) {
        errno = name ? ENOENT : EINVAL;
        return NULL;
    }
    return categories & LC_CTYPE_MASK ? &locales[found] : base ? base : &locales[0];
}

locale_t duplocale(locale_t locale)
{
    return locale == LC_GLOBAL_LOCALE ? &locales[__global_locale.is_utf8] : locale;
}

void freelocale(locale_t locale)
{
}

locale_t uselocale(locale_t locale)
{
    locale_t previous = in_use ? in_use : LC_GLOBAL_LOCALE;
    if (locale) {
        in_use = locale == LC_GLOBAL_LOCALE ? NULL : locale;
        __thread_locale = find_in_use;
    }
    return previous;
}
