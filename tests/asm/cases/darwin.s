    .section __TEXT,__text,regular,pure_instructions
    .build_version macos, 13, 0 sdk_version 13, 3
    .globl _main
    .align 4
_main:
    movsd Ldouble.0(%rip), %xmm0
    xorpd Lsign(%rip), %xmm0
    leaq Lstring.1(%rip), %rdi
    callq _puts                 ## a comment
    movq _counter@GOTPCREL(%rip), %rax
    jmp Ldone
Ldone:
    retq
    .literal8
Ldouble.0: .double 0x1.8p1
    .quad 0
    .literal16
Lsign: .quad 0x8000000000000000, 0
    .cstring
Lstring.1: .asciz "hi"
    .data
    .align 3
_table: .quad _main
.zerofill __DATA,__bss,_zeros,100,4
.comm _counter,4,2
.subsections_via_symbols
