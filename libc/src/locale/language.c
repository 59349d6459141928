/* The words of the C locale, and message translation without any catalogues. */
#include "locale/locale.h"
#include <langinfo.h>
#include <libintl.h>

char *nl_langinfo(nl_item item)
{
    static char *const calendar[] = {
        "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat",
        "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
        "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
        "January", "February", "March", "April", "May", "June",
        "July", "August", "September", "October", "November", "December",
        "AM", "PM", "%a %b %e %H:%M:%S %Y", "%m/%d/%y", "%H:%M:%S", "%I:%M:%S %p"
    };
    switch (item) {
    case CODESET:
        return is_utf8() ? "UTF-8" : "ANSI_X3.4-1968";
    case RADIXCHAR:
        return ".";
    case CRNCYSTR:
        return "-";
    case YESEXPR:
        return "^[yY]";
    case NOEXPR:
        return "^[nN]";
    default:
        return item >= ABDAY_1 && item <= T_FMT_AMPM ? calendar[item - ABDAY_1] : "";
    }
}

char *gettext(const char *message)
{
    return (char *)message;
}

char *dgettext(const char *domain, const char *message)
{
    return (char *)message;
}

char *dcgettext(const char *domain, const char *message, int category)
{
    return (char *)message;
}

char *ngettext(const char *singular, const char *plural, unsigned long count)
{
    return (char *)(count == 1 ? singular : plural);
}

char *dngettext(const char *domain, const char *singular, const char *plural, unsigned long count)
{
    return ngettext(singular, plural, count);
}

char *textdomain(const char *domain)
{
    return (char *)(domain ? domain : "messages");
}

char *bindtextdomain(const char *domain, const char *folder)
{
    return (char *)(folder ? folder : "/usr/share/locale");
}

char *bind_textdomain_codeset(const char *domain, const char *codeset)
{
    return (char *)codeset;
}
