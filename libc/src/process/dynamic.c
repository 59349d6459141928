/* A static executable has no dynamic linker. Programs with optional plug-ins still build, and learn why at run time. */
#include "internal/libc.h"
#include <dlfcn.h>

static bool has_failed;

void *dlopen(const char *path, int flags)
{
    has_failed = true;
    return NULL;
}

void *dlsym(void *library, const char *name)
{
    return dlopen(NULL, 0);
}

int dlclose(void *library)
{
    has_failed = true;
    return -1;
}

char *dlerror(void)
{
    char *message = has_failed ? "dynamic loading is not supported: this program is statically linked" : NULL;
    has_failed = false;
    return message;
}
