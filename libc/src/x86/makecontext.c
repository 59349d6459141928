#include "internal/libc.h"
#include <stdarg.h>
#include <ucontext.h>

void __finish_context(void);

/* Makes the context look as if __finish_context had just called the function. */
void makecontext(ucontext_t *context, void (*function)(void), int count, ...)
{
    static const int argument_registers[] = {REG_RDI, REG_RSI, REG_RDX, REG_RCX, REG_R8, REG_R9};
    enum { IN_REGISTERS = COUNT_OF(argument_registers) };
    greg_t *registers = context->uc_mcontext.gregs;
    size_t top = (size_t)context->uc_stack.ss_sp + context->uc_stack.ss_size;
    size_t on_stack = count > IN_REGISTERS ? count - IN_REGISTERS : 0;
    greg_t *stack = (greg_t *)((top - on_stack * sizeof *stack) & -16UL) - 1;
    stack[0] = (greg_t)__finish_context;
    registers[REG_RSP] = (greg_t)stack;
    registers[REG_RIP] = (greg_t)function;
    registers[REG_RBX] = (greg_t)context->uc_link;
    va_list arguments;
    va_start(arguments, count);
    for (int i = 0; i < count; i++)
        *(i < IN_REGISTERS ? &registers[argument_registers[i]] : ++stack) = va_arg(arguments, greg_t);
    va_end(arguments);
}
