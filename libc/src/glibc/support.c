/* What gcc's code calls without being asked. */
#include "internal/libc.h"

void *__dso_handle;

void __stack_chk_fail(void)
{
    __fatal("*** stack smashing detected ***: terminated");
}

ALIAS(__stack_chk_fail, __stack_chk_fail_local);
