# getcontext and setcontext. They keep what a function call must preserve, and the argument registers for makecontext.

    .set SAVED_R8, 40                     # offsets in ucontext_t
    .set SAVED_R9, 48
    .set SAVED_R12, 72
    .set SAVED_R13, 80
    .set SAVED_R14, 88
    .set SAVED_R15, 96
    .set SAVED_RDI, 104
    .set SAVED_RSI, 112
    .set SAVED_RBP, 120
    .set SAVED_RBX, 128
    .set SAVED_RDX, 136
    .set SAVED_RCX, 152
    .set SAVED_RSP, 160
    .set SAVED_RIP, 168
    .set SIGNAL_MASK, 296
    .set SYS_rt_sigprocmask, 14
    .set SIG_SETMASK, 2

    .section .text.getcontext,"ax",@progbits
    .globl getcontext
    .type getcontext, @function
    .p2align 4
getcontext:
    .cfi_startproc
    xorl %esi, %esi
    jmp swapcontext
    .cfi_endproc
    .size getcontext, . - getcontext

# With nothing to switch to, it only saves.
    .section .text.swapcontext,"ax",@progbits
    .globl swapcontext
    .type swapcontext, @function
    .p2align 4
swapcontext:
    .cfi_startproc
    movq %rbx, SAVED_RBX(%rdi)
    movq %rbp, SAVED_RBP(%rdi)
    movq %r12, SAVED_R12(%rdi)
    movq %r13, SAVED_R13(%rdi)
    movq %r14, SAVED_R14(%rdi)
    movq %r15, SAVED_R15(%rdi)
    leaq 8(%rsp), %rax
    movq %rax, SAVED_RSP(%rdi)
    movq (%rsp), %rax
    movq %rax, SAVED_RIP(%rdi)
    movq %rsi, %r8
    leaq SIGNAL_MASK(%rdi), %rdx
    xorl %esi, %esi
    movl $SIG_SETMASK, %edi
    movl $8, %r10d
    movl $SYS_rt_sigprocmask, %eax
    syscall
    movq %r8, %rdi
    testq %rdi, %rdi
    jnz setcontext
    ret
    .cfi_endproc
    .size swapcontext, . - swapcontext

    .section .text.setcontext,"ax",@progbits
    .globl setcontext
    .type setcontext, @function
    .p2align 4
setcontext:
    .cfi_startproc
    movq %rdi, %r8
    leaq SIGNAL_MASK(%r8), %rsi
    xorl %edx, %edx
    movl $SIG_SETMASK, %edi
    movl $8, %r10d
    movl $SYS_rt_sigprocmask, %eax
    syscall
    movq SAVED_RBX(%r8), %rbx
    movq SAVED_RBP(%r8), %rbp
    movq SAVED_R12(%r8), %r12
    movq SAVED_R13(%r8), %r13
    movq SAVED_R14(%r8), %r14
    movq SAVED_R15(%r8), %r15
    movq SAVED_RDI(%r8), %rdi
    movq SAVED_RSI(%r8), %rsi
    movq SAVED_RDX(%r8), %rdx
    movq SAVED_RCX(%r8), %rcx
    movq SAVED_R9(%r8), %r9
    movq SAVED_RIP(%r8), %r11
    movq SAVED_RSP(%r8), %rsp
    movq SAVED_R8(%r8), %r8
    jmp *%r11
    .cfi_endproc
    .size setcontext, . - setcontext

# A function started by makecontext returns here, with uc_link still in rbx.
    .section .text.__finish_context,"ax",@progbits
    .globl __finish_context
    .type __finish_context, @function
    .p2align 4
__finish_context:
    .cfi_startproc
    .cfi_undefined %rip
    movq %rbx, %rdi
    testq %rdi, %rdi
    jnz setcontext
    call exit
    .cfi_endproc
    .size __finish_context, . - __finish_context

    .section .note.GNU-stack,"",@progbits
