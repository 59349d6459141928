# `int $0x80` works in a 64-bit program, and keeps rcx; `syscall` overwrites rcx and r11, and keeps the flags.
    .text
    .globl main
main:
    movl $4, %eax
    movl $1, %ebx
    movl $message, %ecx
    movl $3, %edx
    int $0x80
    cmpq $message, %rcx
    jne fail

    movl $39, %eax
    cmpl $40, %eax
    syscall
1:  jae fail
    cmpq $1b, %rcx
    jne fail
    testb $1, %r11b
    jz fail

    movl $1, %eax
    xorl %ebx, %ebx
    int $0x80
fail:
    ud2

    .section .rodata
message:
    .ascii "ok\n"
