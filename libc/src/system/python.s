# Where a program starts when Python is to call its functions one by one (tcc_py/api/resident.py).

    .section .text.__start_for_python,"ax",@progbits
    .globl __start_for_python
    .type __start_for_python, @function
__start_for_python:
    .cfi_startproc
    .cfi_undefined %rip
    xorl %ebp, %ebp
    leaq .Lwait(%rip), %rdi         # in place of main
    movl (%rsp), %esi
    leaq 8(%rsp), %rdx
    andq $-16, %rsp
    call __libc_start_main
    hlt
    .cfi_endproc
    .size __start_for_python, . - __start_for_python

# Python takes the result during the system call, and sets the next arguments, %rsp, and the function in %r11.
    .type __python, @function
__python:
    .cfi_startproc
    .cfi_undefined %rip
    call *%r11
.Lwait:
    movq %rax, %rdi
    movl $39, %eax                  # getpid
    syscall
    jmp __python
    .cfi_endproc
    .size __python, . - __python

    .section .note.GNU-stack,"",@progbits
