# Searches, 16 bytes at a time. An aligned load never crosses into another page, so each routine starts at the
# aligned block that holds its first byte, and shifts away the matches that lie before it.

    .section .text.strlen,"ax",@progbits
    .globl strlen
    .type strlen, @function
    .p2align 4
strlen:
    .cfi_startproc
    movq %rdi, %rdx
    movl %edi, %ecx
    andq $-16, %rdx
    andl $15, %ecx
    pxor %xmm0, %xmm0
    pcmpeqb (%rdx), %xmm0
    pmovmskb %xmm0, %eax
    shrl %cl, %eax
    testl %eax, %eax
    jz .Llength_loop
    bsfl %eax, %eax
    ret
    .p2align 4
.Llength_loop:
    addq $16, %rdx
    pxor %xmm0, %xmm0
    pcmpeqb (%rdx), %xmm0
    pmovmskb %xmm0, %eax
    testl %eax, %eax
    jnz .Llength_found
    addq $16, %rdx
    pcmpeqb (%rdx), %xmm0           # xmm0 is zero again, as nothing matched
    pmovmskb %xmm0, %eax
    testl %eax, %eax
    jz .Llength_loop
.Llength_found:
    bsfl %eax, %eax
    subq %rdi, %rdx
    addq %rdx, %rax
    ret
    .cfi_endproc
    .size strlen, . - strlen

    .section .text.strchr,"ax",@progbits
    .globl strchr, index
    .type strchr, @function
    .type index, @function
    .p2align 4
strchr:
index:
    .cfi_startproc
    movd %esi, %xmm1
    punpcklbw %xmm1, %xmm1
    punpcklwd %xmm1, %xmm1
    pshufd $0, %xmm1, %xmm1
    pxor %xmm2, %xmm2
    movl %edi, %ecx
    andq $-16, %rdi
    andl $15, %ecx
    movl $-1, %edx
    shll %cl, %edx                  # the bytes of this block that count
    .p2align 4
.Lcharacter_loop:
    movaps (%rdi), %xmm0
    pxor %xmm1, %xmm0
    pminub (%rdi), %xmm0            # zero at the character and at the end
    pcmpeqb %xmm2, %xmm0
    pmovmskb %xmm0, %eax
    addq $16, %rdi
    andl %edx, %eax
    movl $-1, %edx
    jz .Lcharacter_loop
    bsfl %eax, %eax
    leaq -16(%rdi,%rax), %rax
    xorl %edx, %edx
    cmpb (%rax), %sil
    cmovne %rdx, %rax
    ret
    .cfi_endproc
    .size strchr, . - strchr
    .size index, . - index

    .section .text.memchr,"ax",@progbits
    .globl memchr
    .type memchr, @function
    .p2align 4
memchr:
    .cfi_startproc
    testq %rdx, %rdx
    jz .Lnot_found
    movd %esi, %xmm1
    punpcklbw %xmm1, %xmm1
    punpcklwd %xmm1, %xmm1
    pshufd $0, %xmm1, %xmm1
    movq %rdi, %rsi
    movl %edi, %ecx
    andq $-16, %rsi
    andl $15, %ecx
    movaps (%rsi), %xmm0
    pcmpeqb %xmm1, %xmm0
    pmovmskb %xmm0, %eax
    shrl %cl, %eax
    subq %rdi, %rsi                 # from here on, the block's offset from the start
    testl %eax, %eax
    jz .Lbyte_loop
    xorl %esi, %esi
.Lbyte_found:
    bsfl %eax, %eax
    addq %rsi, %rax
    cmpq %rdx, %rax
    jae .Lnot_found
    addq %rdi, %rax
    ret
    .p2align 4
.Lbyte_loop:
    addq $16, %rsi
    cmpq %rdx, %rsi
    jae .Lnot_found
    movaps (%rdi,%rsi), %xmm0
    pcmpeqb %xmm1, %xmm0
    pmovmskb %xmm0, %eax
    testl %eax, %eax
    jz .Lbyte_loop
    jmp .Lbyte_found
.Lnot_found:
    xorl %eax, %eax
    ret
    .cfi_endproc
    .size memchr, . - memchr

# Backwards, in unaligned blocks that stay inside the data; what is left at the front goes by single bytes.
    .section .text.memrchr,"ax",@progbits
    .globl memrchr
    .type memrchr, @function
    .p2align 4
memrchr:
    .cfi_startproc
    movd %esi, %xmm1
    punpcklbw %xmm1, %xmm1
    punpcklwd %xmm1, %xmm1
    pshufd $0, %xmm1, %xmm1
.Lprevious_block:
    cmpq $16, %rdx
    jb .Lprevious_byte
    subq $16, %rdx
    movups (%rdi,%rdx), %xmm0
    pcmpeqb %xmm1, %xmm0
    pmovmskb %xmm0, %eax
    testl %eax, %eax
    jz .Lprevious_block
    bsrl %eax, %eax
    addq %rax, %rdx
.Llast_found:
    leaq (%rdi,%rdx), %rax
    ret
.Lprevious_byte:
    subq $1, %rdx
    jb .Lnone_found
    cmpb (%rdi,%rdx), %sil
    jne .Lprevious_byte
    jmp .Llast_found
.Lnone_found:
    xorl %eax, %eax
    ret
    .cfi_endproc
    .size memrchr, . - memrchr

    .section .note.GNU-stack,"",@progbits
