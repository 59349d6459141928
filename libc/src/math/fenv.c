/* The floating-point environment. There are two, the x87's and the SSE unit's: settings go to both, and an exception
 * counts as raised if either has it. Exception bits have the same places in both; the rounding direction is three
 * bits higher in the SSE unit, and its masks seven. */
#include "internal/libc.h"
#include <fenv.h>

enum { DIRECTION_BITS = 0xc00, SSE_DIRECTION_SHIFT = 3, SSE_MASK_SHIFT = 7 };

int fegetenv(fenv_t *environment)
{
    /* Storing masks every exception, so load again. */
    __asm__ volatile("fnstenv (%0)\n\tfldenv (%0)\n\tstmxcsr 28(%0)" : : "r"(environment) : "memory");
    return 0;
}

int fesetenv(const fenv_t *environment)
{
    static const fenv_t initial = {.__control = 0x37f, .__others = {0xffff}, .__mxcsr = 0x1f80};
    if (environment == FE_DFL_ENV)
        environment = &initial;
    __asm__ volatile("fldenv (%0)\n\tldmxcsr 28(%0)" : : "r"(environment) : "memory");
    return 0;
}

int fetestexcept(int exceptions)
{
    fenv_t now;
    fegetenv(&now);
    return (now.__status | now.__mxcsr) & exceptions & FE_ALL_EXCEPT;
}

int fegetexceptflag(fexcept_t *flags, int exceptions)
{
    *flags = fetestexcept(exceptions);
    return 0;
}

int fesetexceptflag(const fexcept_t *flags, int exceptions)
{
    fenv_t now;
    fegetenv(&now);
    exceptions &= FE_ALL_EXCEPT;
    now.__status &= ~exceptions;
    now.__mxcsr = (now.__mxcsr & ~exceptions) | (*flags & exceptions);
    return fesetenv(&now);
}

int feclearexcept(int exceptions)
{
    fexcept_t none = 0;
    return fesetexceptflag(&none, exceptions);
}

int feraiseexcept(int exceptions)
{
    fenv_t now;
    fegetenv(&now);
    now.__status |= exceptions & FE_ALL_EXCEPT;
    fesetenv(&now);
    __asm__ volatile("fwait"); /* takes the trap, if one is enabled */
    return 0;
}

int fegetround(void)
{
    fenv_t now;
    fegetenv(&now);
    return now.__control & DIRECTION_BITS;
}

int fesetround(int direction)
{
    if (direction & ~DIRECTION_BITS)
        return 1;
    fenv_t now;
    fegetenv(&now);
    now.__control = (now.__control & ~DIRECTION_BITS) | direction;
    now.__mxcsr = (now.__mxcsr & ~(DIRECTION_BITS << SSE_DIRECTION_SHIFT)) | direction << SSE_DIRECTION_SHIFT;
    return fesetenv(&now);
}

/* Returns the exceptions that trapped before. */
static int change_traps(int enable, int disable)
{
    fenv_t now;
    fegetenv(&now);
    int before = ~now.__control & FE_ALL_EXCEPT;
    enable &= FE_ALL_EXCEPT;
    disable &= FE_ALL_EXCEPT;
    now.__control = (now.__control & ~enable) | disable;
    now.__mxcsr = (now.__mxcsr & ~(enable << SSE_MASK_SHIFT)) | disable << SSE_MASK_SHIFT;
    fesetenv(&now);
    return before;
}

int feenableexcept(int exceptions) { return change_traps(exceptions, 0); }
int fedisableexcept(int exceptions) { return change_traps(0, exceptions); }
int fegetexcept(void) { return change_traps(0, 0); }

int feholdexcept(fenv_t *environment)
{
    fegetenv(environment);
    change_traps(0, FE_ALL_EXCEPT);
    return feclearexcept(FE_ALL_EXCEPT);
}

int feupdateenv(const fenv_t *environment)
{
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(environment);
    return feraiseexcept(raised);
}
