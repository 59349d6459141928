.macro save first, rest:vararg
    push %\first
    .ifnb \rest
        save \rest
    .endif
.endm
.macro load value=7 register=eax
.Lload\@: mov $\value, %\register
.endm
.macro table name, size:req
\name\()_start:
    .if \size == 0
        .exitm
    .elseif \size < 3
        .byte \size
    .else
        .rept \size; .byte 0xee; .endr
    .endif
.endm
    save rbx, rbp, r12
    load
    load 1 + 2 ecx
    LOAD register=edx
    load , esi
.irp register, rax, rbx
    inc %\register
.endr
.data
    table none, 0
    table small, 2
    table large, 4
.irpc digit, 123
    .byte \digit
.endr
n = 0
.rept 3
    .rept 2
        .byte n
        n = n + 1
    .endr
.endr
.ifdef n; .byte 1; .endif
.ifndef n
    what isn't assembled
    .if 1
    .endif
.else
    .byte 2
.endif
.ifc a,a; .byte 3; .endif
.purgem load

# .eqv is worked out at each use.
    .data
    .eqv .Lone_more, varying + 1
    .Ltwice == 2 * .Lone_more
    .eqv .Lhere, .
    varying = 1
    .long .Lone_more, .Ltwice
    varying = 2
    .long .Lone_more, .Ltwice
1:  .long 0, .Lhere - 1b
