# The kernel wants the number in rax and the arguments in rdi, rsi, rdx, r10, r8 and r9. See internal/syscall.h.

    .set THREAD_ACT_ON_CANCEL, 24   # offset in struct thread

    .macro shift_arguments
    movq %rdi, %rax
    movq %rsi, %rdi
    movq %rdx, %rsi
    movq %rcx, %rdx
    movq %r8, %r10
    movq %r9, %r8
    movq 8(%rsp), %r9
    .endm

    .section .text.__syscall,"ax",@progbits
    .globl __syscall
    .type __syscall, @function
    .p2align 4
__syscall:
    .cfi_startproc
    shift_arguments
    syscall
    ret
    .cfi_endproc
    .size __syscall, . - __syscall

    .section .text.__syscall_or_fail,"ax",@progbits
    .globl __syscall_or_fail, syscall
    .type __syscall_or_fail, @function
    .type syscall, @function
    .p2align 4
__syscall_or_fail:
syscall:
    .cfi_startproc
    shift_arguments
    syscall
    movq %rax, %rdi
    jmp __syscall_result
    .cfi_endproc
    .size __syscall_or_fail, . - __syscall_or_fail
    .size syscall, . - syscall

# A request to cancel that arrives between the test and the end of the system call is caught by its signal handler,
# which looks whether the thread stands between __cancel_window and __cancel_window_end.
    .section .text.__syscall_waiting,"ax",@progbits
    .globl __syscall_waiting
    .type __syscall_waiting, @function
    .p2align 4
__syscall_waiting:
    .cfi_startproc
    .globl __cancel_window, __cancel_window_end
    cmpb $0, __threaded(%rip)
    je .Lonly_thread
    shift_arguments
__cancel_window:
    movq %fs:THREAD_ACT_ON_CANCEL, %rcx
    testq %rcx, %rcx
    jnz .Lcancel
    syscall
__cancel_window_end:
    cmpq $-4, %rax                  # EINTR
    jne .Ldone
    movq %fs:THREAD_ACT_ON_CANCEL, %rcx
    testq %rcx, %rcx
    jnz .Lcancel
.Ldone:
    ret
.Lcancel:
    jmp *%rcx
.Lonly_thread:
    jmp __syscall
    .cfi_endproc
    .size __syscall_waiting, . - __syscall_waiting

# Signal handlers return here. Debuggers know a signal frame by this name and these exact bytes.
    .section .text.__restore_rt,"ax",@progbits
    .globl __restore_rt
    .type __restore_rt, @function
    nop
__restore_rt:
    .byte 0x48, 0xc7, 0xc0, 15, 0, 0, 0 # movq $SYS_rt_sigreturn, %rax
    syscall
    .size __restore_rt, . - __restore_rt

    .section .note.GNU-stack,"",@progbits
