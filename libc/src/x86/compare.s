# Comparisons, 16 bytes at a time. Loading past the end of the data is harmless within a page, so these routines do
# it unless a pointer is in the last 16 bytes of one; there they go by single bytes.

    .section .text.memcmp,"ax",@progbits
    .globl memcmp, bcmp
    .type memcmp, @function
    .type bcmp, @function
    .p2align 4
memcmp:
bcmp:
    .cfi_startproc
    xorl %ecx, %ecx                 # the offset reached
    cmpq $16, %rdx
    jb .Lshort
    subq $16, %rdx                  # the offset of the last block, which overlaps the one before it
    .p2align 4
.Lblock:
    movups (%rdi,%rcx), %xmm0
    movups (%rsi,%rcx), %xmm1
    pcmpeqb %xmm1, %xmm0
    pmovmskb %xmm0, %eax
    xorl $0xffff, %eax
    jnz .Ldiffers
    addq $16, %rcx
    cmpq %rdx, %rcx
    jbe .Lblock
    subq $16, %rcx
    cmpq %rdx, %rcx
    movq %rdx, %rcx
    jne .Lblock
    ret
.Ldiffers:
    bsfl %eax, %eax
    addq %rax, %rcx
.Lsubtract:
    movzbl (%rdi,%rcx), %eax
    movzbl (%rsi,%rcx), %edx
    subl %edx, %eax
    ret

.Lshort:
    testl %edx, %edx
    jz .Lequal
    movl %edi, %eax
    orl %esi, %eax
    andl $4095, %eax
    cmpl $4080, %eax
    ja .Lbyte
    movups (%rdi), %xmm0
    movups (%rsi), %xmm1
    pcmpeqb %xmm1, %xmm0
    pmovmskb %xmm0, %eax
    incl %eax                       # the lowest zero bit becomes the lowest one
    bsfl %eax, %ecx
    cmpl %edx, %ecx
    jb .Lsubtract
.Lequal:
    xorl %eax, %eax
    ret
.Lbyte:
    movzbl (%rdi,%rcx), %eax
    cmpb (%rsi,%rcx), %al
    jne .Lsubtract
    incl %ecx
    cmpl %edx, %ecx
    jb .Lbyte
    jmp .Lequal
    .cfi_endproc
    .size memcmp, . - memcmp
    .size bcmp, . - bcmp

    .section .text.strcmp,"ax",@progbits
    .globl strcmp
    .type strcmp, @function
    .p2align 4
strcmp:
    .cfi_startproc
    movq $-1, %rdx
    jmp .Lcompare_strings
    .cfi_endproc
    .size strcmp, . - strcmp

    .section .text.strncmp,"ax",@progbits
    .globl strncmp
    .type strncmp, @function
    .p2align 4
strncmp:
    .cfi_startproc
    xorl %eax, %eax
    testq %rdx, %rdx
    jz .Lstring_done
.Lcompare_strings:
    pxor %xmm2, %xmm2
.Lstring_block:
    movl %edi, %eax
    andl $4095, %eax
    cmpl $4080, %eax
    ja .Lstring_byte
    movl %esi, %eax
    andl $4095, %eax
    cmpl $4080, %eax
    ja .Lstring_byte
    movups (%rdi), %xmm0
    movups (%rsi), %xmm1
    pcmpeqb %xmm0, %xmm1
    pminub %xmm0, %xmm1             # zero where the bytes differ or the string ends
    pcmpeqb %xmm2, %xmm1
    pmovmskb %xmm1, %ecx
    testl %ecx, %ecx
    jz .Lstring_next_block
    bsfl %ecx, %ecx
    cmpq %rdx, %rcx
    jae .Lstrings_equal
    movzbl (%rdi,%rcx), %eax
    movzbl (%rsi,%rcx), %edx
    subl %edx, %eax
    ret
.Lstring_next_block:
    addq $16, %rdi
    addq $16, %rsi
    subq $16, %rdx
    ja .Lstring_block
.Lstrings_equal:
    xorl %eax, %eax
    ret
.Lstring_byte:
    movzbl (%rdi), %eax
    movzbl (%rsi), %ecx
    subl %ecx, %eax
    jnz .Lstring_done
    testl %ecx, %ecx
    jz .Lstring_done
    incq %rdi
    incq %rsi
    decq %rdx
    jnz .Lstring_block
.Lstring_done:
    ret
    .cfi_endproc
    .size strncmp, . - strncmp

    .section .note.GNU-stack,"",@progbits
