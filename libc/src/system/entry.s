# Where the kernel starts a program. The stack holds argc, then argv, the environment and the auxiliary vector.

    .section .text._start,"ax",@progbits
    .globl _start
    .type _start, @function
    .p2align 4
_start:
    .cfi_startproc
    .cfi_undefined %rip
    xorl %ebp, %ebp                 # the outermost frame
    leaq main(%rip), %rdi
    movl (%rsp), %esi
    leaq 8(%rsp), %rdx
    andq $-16, %rsp
    call __libc_start_main
    hlt
    .cfi_endproc
    .size _start, . - _start

    .section .note.GNU-stack,"",@progbits
