# A first assembly program: it calls the library with the stack 8 bytes off, and keeps nothing in rbx for its caller.
    .globl main
main:
    movl $100, %edi
    call malloc
    movq %rax, %rbx
    movq %rbx, %rdi
    leaq format(%rip), %rsi
    movl $42, %edx
    movsd half(%rip), %xmm0
    movl $1, %eax
    call sprintf
    movq %rbx, %rdi
    call puts
    xorl %eax, %eax
    ret

    .section .rodata
format:
    .string "%d and %.2f"
half:
    .double 0.5
