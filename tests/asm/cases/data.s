.data
start:
.byte 1, 255, -128, 010, 0x10, 0b11
.short 1+2*3, 1|2+4, 1<<2+1, -7/2, -7%2, 2>1, 1==2, !0, 3&&4, ~0, 6^3
.long end - start, (end - start) / 4, elsewhere - ., start + 1, later
.quad -1, 0xffffffffffffffff, -1 >> 60, start, elsewhere - 8
.octa 0x0102030405060708090a0b0c0d0e0f10
.uleb128 0, 127, 128, end - start
.sleb128 -1, 63, 64, -65, start - end
.float 0.1, -0.0, 1e-45, 16777219
.double 1.0e+20, 0.1, 5e-324, inf, 0d1.5
.tfloat 0.1, -3
.ascii "a\tb\"\\\101\x41", "#;" "/*"
.asciz "é", ""
.balign 8, 0xaa
.zero 3
.space 2, 7
.fill 2, 2, 0x1234
.org start + 300, 1
end:
later = 5
count = 1
.byte count
count = count + 1
.byte count
.set alias, start + 4
.globl alias
"odd name": .long "odd name"
.pushsection .rodata.str1.1,"aMS",@progbits,1
.LC0: .string "x"
.popsection
.quad .LC0, .LC0 + 1, .data
.section .text.inline,"axG",@progbits,inline,comdat
.weak inline
.hidden inline
.type inline, @function
inline: ret
.size inline, . - inline
.previous
.byte 9
.section .init_array
.quad inline
.bss
.align 32
big: .zero 1 << 32
