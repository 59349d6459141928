# The system calls that change or share the stack, which C cannot make.

# The child runs on the parent's stack and overwrites the return address, so that waits in a register.
    .section .text.vfork,"ax",@progbits
    .globl vfork
    .type vfork, @function
    .p2align 4
vfork:
    .cfi_startproc
    popq %rdx
    .cfi_adjust_cfa_offset -8
    .cfi_register %rip, %rdx
    movl $58, %eax                  # SYS_vfork
    syscall
    pushq %rdx
    .cfi_adjust_cfa_offset 8
    .cfi_offset %rip, -8
    movq %rax, %rdi
    jmp __syscall_result
    .cfi_endproc
    .size vfork, . - vfork

# long __clone_thread(long flags, void *stack, int *id, int *cleared_at_exit, struct thread *, void (*start)(void))
    .section .text.__clone_thread,"ax",@progbits
    .globl __clone_thread
    .type __clone_thread, @function
    .p2align 4
__clone_thread:
    .cfi_startproc
    movq %rcx, %r10
    movl $56, %eax                  # SYS_clone
    syscall
    testq %rax, %rax
    jz .Lnew_thread
    ret
.Lnew_thread:
    .cfi_undefined %rip
    xorl %ebp, %ebp
    call *%r9
    hlt
    .cfi_endproc
    .size __clone_thread, . - __clone_thread

# void __unmap_and_exit(void *mapping, size_t size): a detached thread frees the stack it is running on.
    .section .text.__unmap_and_exit,"ax",@progbits
    .globl __unmap_and_exit
    .type __unmap_and_exit, @function
    .p2align 4
__unmap_and_exit:
    .cfi_startproc
    movl $11, %eax                  # SYS_munmap
    syscall
    xorl %edi, %edi
    movl $60, %eax                  # SYS_exit
    syscall
    hlt
    .cfi_endproc
    .size __unmap_and_exit, . - __unmap_and_exit

    .section .note.GNU-stack,"",@progbits
