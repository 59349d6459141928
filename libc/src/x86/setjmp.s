# A jmp_buf holds rbx, rbp, r12 to r15, the stack pointer and the return address; then a flag and a signal mask.

    .set MASK_WAS_SAVED, 64
    .set MASK, 72
    .set SYS_rt_sigprocmask, 14
    .set SIG_SETMASK, 2

    .section .text.setjmp,"ax",@progbits
    .globl setjmp, _setjmp
    .type setjmp, @function
    .type _setjmp, @function
    .p2align 4
setjmp:
_setjmp:
    .cfi_startproc
    xorl %esi, %esi
    jmp sigsetjmp
    .cfi_endproc
    .size setjmp, . - setjmp
    .size _setjmp, . - _setjmp

    .section .text.sigsetjmp,"ax",@progbits
    .globl sigsetjmp, __sigsetjmp
    .type sigsetjmp, @function
    .type __sigsetjmp, @function
    .p2align 4
sigsetjmp:
__sigsetjmp:
    .cfi_startproc
    movq %rbx, (%rdi)
    movq %rbp, 8(%rdi)
    movq %r12, 16(%rdi)
    movq %r13, 24(%rdi)
    movq %r14, 32(%rdi)
    movq %r15, 40(%rdi)
    leaq 8(%rsp), %rax
    movq %rax, 48(%rdi)
    movq (%rsp), %rax
    movq %rax, 56(%rdi)
    movl %esi, MASK_WAS_SAVED(%rdi)
    testl %esi, %esi
    jz .Lsaved
    leaq MASK(%rdi), %rdx
    xorl %esi, %esi
    movl $SIG_SETMASK, %edi
    movl $8, %r10d
    movl $SYS_rt_sigprocmask, %eax
    syscall
.Lsaved:
    xorl %eax, %eax
    ret
    .cfi_endproc
    .size sigsetjmp, . - sigsetjmp
    .size __sigsetjmp, . - __sigsetjmp

    .section .text.longjmp,"ax",@progbits
    .globl longjmp, _longjmp, siglongjmp, __longjmp_chk
    .type longjmp, @function
    .type _longjmp, @function
    .type siglongjmp, @function
    .type __longjmp_chk, @function
    .p2align 4
longjmp:
_longjmp:
siglongjmp:
__longjmp_chk:
    .cfi_startproc
    movq %rdi, %r8
    movl %esi, %r9d
    cmpl $0, MASK_WAS_SAVED(%r8)
    je .Ljump
    movl $SIG_SETMASK, %edi
    leaq MASK(%r8), %rsi
    xorl %edx, %edx
    movl $8, %r10d
    movl $SYS_rt_sigprocmask, %eax
    syscall
.Ljump:
    movl %r9d, %eax
    cmpl $1, %eax
    adcl $0, %eax                   # 0 becomes 1
    movq (%r8), %rbx
    movq 8(%r8), %rbp
    movq 16(%r8), %r12
    movq 24(%r8), %r13
    movq 32(%r8), %r14
    movq 40(%r8), %r15
    movq 56(%r8), %rdx
    movq 48(%r8), %rsp
    jmp *%rdx
    .cfi_endproc
    .size longjmp, . - longjmp
    .size _longjmp, . - _longjmp
    .size siglongjmp, . - siglongjmp
    .size __longjmp_chk, . - __longjmp_chk

    .section .note.GNU-stack,"",@progbits
