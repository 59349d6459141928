# memcpy and memmove are one routine. Up to 64 bytes, it loads everything before it stores anything, with loads that
# overlap in the middle, so neither the exact length nor the direction matters. It avoids `rep movsb`, which is slow
# to start and which an emulator runs a byte at a time.

    .section .text.memmove,"ax",@progbits
    .globl memmove, memcpy
    .type memmove, @function
    .type memcpy, @function
    .p2align 4
memmove:
memcpy:
    .cfi_startproc
    movq %rdi, %rax
    cmpq $16, %rdx
    jb .Lunder_16
    movups (%rsi), %xmm0
    movups -16(%rsi,%rdx), %xmm1
    cmpq $32, %rdx
    ja .Lover_32
    movups %xmm0, (%rdi)
    movups %xmm1, -16(%rdi,%rdx)
    ret

.Lunder_16:
    cmpl $8, %edx
    jb .Lunder_8
    movq (%rsi), %rcx
    movq -8(%rsi,%rdx), %rsi
    movq %rcx, (%rdi)
    movq %rsi, -8(%rdi,%rdx)
    ret
.Lunder_8:
    cmpl $4, %edx
    jb .Lunder_4
    movl (%rsi), %ecx
    movl -4(%rsi,%rdx), %esi
    movl %ecx, (%rdi)
    movl %esi, -4(%rdi,%rdx)
    ret
.Lunder_4:
    cmpl $1, %edx
    jb .Ldone
    movzbl (%rsi), %ecx
    je .Lfirst_byte
    movzwl -2(%rsi,%rdx), %esi
    movw %si, -2(%rdi,%rdx)
.Lfirst_byte:
    movb %cl, (%rdi)
.Ldone:
    ret

.Lover_32:
    movups 16(%rsi), %xmm2
    movups -32(%rsi,%rdx), %xmm3
    cmpq $64, %rdx
    ja .Lover_64
.Lstore_ends:
    movups %xmm0, (%rdi)
    movups %xmm2, 16(%rdi)
    movups %xmm3, -32(%rdi,%rdx)
    movups %xmm1, -16(%rdi,%rdx)
    ret

# The first and last 64 bytes wait in registers while a loop moves the rest with aligned stores.
.Lover_64:
    movups 32(%rsi), %xmm4
    movups 48(%rsi), %xmm5
    movups -64(%rsi,%rdx), %xmm6
    movups -48(%rsi,%rdx), %xmm7
    cmpq $128, %rdx
    ja .Lover_128
.Lstore_inner:
    movups %xmm4, 32(%rdi)
    movups %xmm5, 48(%rdi)
    movups %xmm6, -64(%rdi,%rdx)
    movups %xmm7, -48(%rdi,%rdx)
    jmp .Lstore_ends

.Lover_128:
    movq %rdi, %rcx
    subq %rsi, %rcx
    subq %rdi, %rsi                 # from here on, source minus destination
    cmpq %rdx, %rcx
    jb .Lbackward                   # the destination starts inside the source
    leaq 64(%rdi), %rcx
    andq $-16, %rcx
    leaq -64(%rdi,%rdx), %r8
    .p2align 4
.Lforward_loop:
    movups (%rcx,%rsi), %xmm8
    movups 16(%rcx,%rsi), %xmm9
    movups 32(%rcx,%rsi), %xmm10
    movups 48(%rcx,%rsi), %xmm11
    movaps %xmm8, (%rcx)
    movaps %xmm9, 16(%rcx)
    movaps %xmm10, 32(%rcx)
    movaps %xmm11, 48(%rcx)
    addq $64, %rcx
    cmpq %r8, %rcx
    jb .Lforward_loop
    jmp .Lstore_inner

.Lbackward:
    leaq -49(%rdi,%rdx), %rcx
    andq $-16, %rcx
    leaq 64(%rdi), %r8
    .p2align 4
.Lbackward_loop:
    subq $64, %rcx
    movups 48(%rcx,%rsi), %xmm11
    movups 32(%rcx,%rsi), %xmm10
    movups 16(%rcx,%rsi), %xmm9
    movups (%rcx,%rsi), %xmm8
    movaps %xmm11, 48(%rcx)
    movaps %xmm10, 32(%rcx)
    movaps %xmm9, 16(%rcx)
    movaps %xmm8, (%rcx)
    cmpq %r8, %rcx
    ja .Lbackward_loop
    jmp .Lstore_inner
    .cfi_endproc
    .size memmove, . - memmove
    .size memcpy, . - memcpy

    .section .note.GNU-stack,"",@progbits
