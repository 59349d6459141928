# The fused multiply-add instructions, for math/fma.c. They are written as bytes because not every host assembles AVX.

    .section .text.__fma_instruction,"ax",@progbits
    .globl __fma_instruction, __fmaf_instruction
    .type __fma_instruction, @function
__fma_instruction:
    .cfi_startproc
    .byte 0xc4, 0xe2, 0xf1, 0xa9, 0xc2      # vfmadd213sd %xmm2, %xmm1, %xmm0
    ret
    .cfi_endproc
    .size __fma_instruction, . - __fma_instruction

    .type __fmaf_instruction, @function
__fmaf_instruction:
    .cfi_startproc
    .byte 0xc4, 0xe2, 0x71, 0xa9, 0xc2      # vfmadd213ss %xmm2, %xmm1, %xmm0
    ret
    .cfi_endproc
    .size __fmaf_instruction, . - __fmaf_instruction

    .section .note.GNU-stack,"",@progbits
