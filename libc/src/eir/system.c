/* What the rest of the library expects of system/, x86/ and the float conversions, over getc and putc. */
#include "eir/machine.h"
#include "internal/syscall.h"
#include "stdio/format.h"
#include "stdio/scan.h"
#include <errno.h>
#include <setjmp.h>

/* There is one thread, so nothing is ever locked. */
bool __threaded;

static void do_nothing(int *word)
{
}

ALIAS(do_nothing, __acquire);
ALIAS(do_nothing, __release);

void __acquire_recursive(struct recursive_lock *lock)
{
}

ALIAS(__acquire_recursive, __release_recursive);

bool __try_recursive(struct recursive_lock *lock)
{
    return true;
}

int *__errno_location(void)
{
    static int error;
    return &error;
}

int __fail(int error)
{
    errno = error;
    return -1;
}

long __syscall_result(long answer)
{
    return is_error(answer) ? __fail(-answer) : answer;
}

/* Stops after a line, as a terminal does, so that a program can answer it. */
static long read_line(char *data, size_t size)
{
    size_t count = 0;
    for (int byte = 0; count < size && byte != '\n' && (byte = __eir_getc());)
        data[count++] = byte;
    return count;
}

/* The compiler refuses a program that reaches any other system call. */
static NOINLINE long answer(long number, va_list arguments)
{
    long first = va_arg(arguments, long);
    if (number == SYS_brk)
        return __eir_move_break(first & ~(long)LIMB ? 0 : first);
    if (number == SYS_mmap || number == SYS_mremap || number == SYS_munmap)
        return -ENOMEM;
    if (first < 0 || first > 2)
        return -EBADF;
    if (number == SYS_ioctl || number == SYS_close) /* so the streams take it for a terminal, and keep their order */
        return 0;
    if (number == SYS_lseek)
        return -ESPIPE;
    char *data = va_arg(arguments, char *);
    size_t size = va_arg(arguments, size_t);
    if ((number == SYS_read) != (first == 0))
        return -EBADF;
    if (number == SYS_read)
        return read_line(data, size);
    for (size_t left = size; left & LIMB; left--)
        __eir_putc((unsigned char)*data++);
    return size;
}

long __syscall(long number, ...)
{
    RETURN_WITH_ARGUMENTS(number, answer(number, arguments));
}

ALIAS(__syscall, __syscall_waiting);

long __syscall_or_fail(long number, ...)
{
    RETURN_WITH_ARGUMENTS(number, __syscall_result(answer(number, arguments)));
}

int(setjmp)(jmp_buf buffer)
{
    buffer->__registers[0] = __eir_context(0);
    buffer->__registers[1] = __eir_context(1);
    return 0;
}

void longjmp(jmp_buf buffer, int result)
{
    __eir_resume(buffer->__registers[0], buffer->__registers[1], result ? result : 1);
}

ALIAS(setjmp, _setjmp);
ALIAS(longjmp, _longjmp);

void __format_float_argument(struct sink *sink, const struct conversion *conversion, va_list *arguments)
{
    __fatal("printf: EIR has no floating-point conversions");
}

bool __scan_float_argument(struct source *source, enum float_type type, void *destination)
{
    __fatal("scanf: EIR has no floating-point conversions");
}

void *__vdso_function(const char *name)
{
    return NULL;
}
