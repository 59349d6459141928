#include "internal/libc.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

static bool defines(const char *entry, const char *name, size_t length)
{
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

static char **find(const char *name, size_t length)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (defines(*entry, name, length))
            return entry;
    return NULL;
}

char *getenv(const char *name)
{
    size_t length = strlen(name);
    char **entry = length ? find(name, length) : NULL;
    return entry ? *entry + length + 1 : NULL;
}

char *secure_getenv(const char *name)
{
    return getauxval(AT_SECURE) ? NULL : getenv(name);
}

static bool is_name(const char *name)
{
    return name && *name && !strchr(name, '=');
}

static int store(char *text, size_t name_length)
{
    static char **own_array; /* the first array is on the stack, and a program may install another */
    char **entry = find(text, name_length);
    if (entry) {
        *entry = text;
        return 0;
    }
    size_t count = 0;
    while (environ && environ[count])
        count++;
    bool is_own = environ == own_array;
    char **array = realloc(is_own ? own_array : NULL, (count + 2) * sizeof *array);
    if (!array)
        return -1;
    if (!is_own)
        memcpy(array, environ, count * sizeof *array);
    array[count] = text;
    array[count + 1] = NULL;
    environ = own_array = array;
    return 0;
}

int putenv(char *text)
{
    char *equals = strchr(text, '=');
    return equals ? store(text, equals - text) : unsetenv(text);
}

/* A replaced entry is not freed, since the program may still hold what getenv returned. */
int setenv(const char *name, const char *value, int overwrite)
{
    if (!is_name(name))
        return __fail(EINVAL);
    const char *old = getenv(name);
    if (old && (!overwrite || strcmp(old, value) == 0))
        return 0;
    char *text = malloc(strlen(name) + strlen(value) + 2);
    if (!text)
        return -1;
    strcpy(stpcpy(stpcpy(text, name), "="), value);
    if (store(text, strlen(name)) == 0)
        return 0;
    free(text);
    return -1;
}

int unsetenv(const char *name)
{
    if (!is_name(name))
        return __fail(EINVAL);
    for (char **entry; (entry = find(name, strlen(name)));)
        for (; *entry; entry++)
            entry[0] = entry[1];
    return 0;
}

int clearenv(void)
{
    environ = NULL;
    return 0;
}
