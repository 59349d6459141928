# Stores from both ends, overlapping in the middle, so that a few cases cover every short length.

    .section .text.memset,"ax",@progbits
    .globl memset
    .type memset, @function
    .p2align 4
memset:
    .cfi_startproc
    movq %rdi, %rax
    movzbl %sil, %esi
    movabsq $0x0101010101010101, %rcx
    imulq %rcx, %rsi
    cmpq $16, %rdx
    jb .Lunder_16
    movq %rsi, %xmm0
    punpcklqdq %xmm0, %xmm0
    movups %xmm0, (%rdi)
    movups %xmm0, -16(%rdi,%rdx)
    cmpq $32, %rdx
    jbe .Ldone
    movups %xmm0, 16(%rdi)
    movups %xmm0, -32(%rdi,%rdx)
    cmpq $64, %rdx
    jbe .Ldone
    movups %xmm0, -48(%rdi,%rdx)
    movups %xmm0, -64(%rdi,%rdx)
    leaq -64(%rdi,%rdx), %rcx
    addq $32, %rdi
    andq $-16, %rdi
    cmpq %rcx, %rdi
    jae .Ldone
    .p2align 4
.Lloop:
    movaps %xmm0, (%rdi)
    movaps %xmm0, 16(%rdi)
    movaps %xmm0, 32(%rdi)
    movaps %xmm0, 48(%rdi)
    addq $64, %rdi
    cmpq %rcx, %rdi
    jb .Lloop
.Ldone:
    ret

.Lunder_16:
    cmpl $8, %edx
    jb .Lunder_8
    movq %rsi, (%rdi)
    movq %rsi, -8(%rdi,%rdx)
    ret
.Lunder_8:
    cmpl $4, %edx
    jb .Lunder_4
    movl %esi, (%rdi)
    movl %esi, -4(%rdi,%rdx)
    ret
.Lunder_4:
    cmpl $1, %edx
    jb .Ldone
    movb %sil, (%rdi)
    je .Ldone
    movw %si, -2(%rdi,%rdx)
    ret
    .cfi_endproc
    .size memset, . - memset

    .section .note.GNU-stack,"",@progbits
