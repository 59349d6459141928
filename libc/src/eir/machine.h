/* What the EIR back end compiles to instructions instead of calls. The x86-64 library leaves this folder out.
 *
 * A word of EIR has 24 bits. An integer is kept as limbs of that size, and the compiler leaves out the limbs that
 * are not needed or are known to be zero. So `x & LIMB` and `x >> 24` cost nothing, and make what follows cheaper. */
#ifndef EIR_MACHINE_H
#define EIR_MACHINE_H

#include "internal/libc.h"

#define LIMB 0xffffffU

void __eir_putc(int byte);
int __eir_getc(void); /* 0 at the end of the input */
_Noreturn void __eir_exit(int status);

/* The word at an address: a byte, or a tag, which is 256 times its size for the start of a stored integer. */
unsigned __eir_peek(const void *address);

/* Moves the end of the heap up to `end` if there is room, and returns where it is. */
size_t __eir_move_break(size_t end);

/* Part 0 or 1 of what it takes to return from the calling function once more, with `result`. */
long __eir_context(int part);
_Noreturn void __eir_resume(long part0, long part1, int result);

/* The compiler calls these for assignments of structs. */
void __eir_copy(char *to, const char *from, size_t length);
void __eir_zero(char *to, size_t length);

#endif
