# One of each kind of effect that a trace shows. effects.trace is what it must say.
        .section .rodata
text:   .string "tab\there"
half:   .double 0.5
        .data
table:  .long   1, 2, 3, 4
        .size   table, 16
copy:   .zero   16

        .text
        .globl  _start
_start:
        movabs  $0x7fffffffe000, %rsp
        mov     $-1, %rax
        mov     $'x', %ah
        mov     $2, %ecx
        addl    $40, table(,%rcx,4)
        xchg    %ecx, table(%rip)
        cmp     $5, %ecx
        jg      _start
        lea     text(%rip), %rsi
        lea     copy(%rip), %rdi
        mov     $8, %ecx
        rep movsb
        movsd   half(%rip), %xmm1
        addsd   %xmm1, %xmm1
        cvtsd2ss %xmm1, %xmm2
        movups  table(%rip), %xmm3
        fldl    half(%rip)
        fstps   -4(%rsp)
        push    $7
        call    divide
        mov     $2, %eax
        lea     text(%rip), %rdi
        xor     %esi, %esi
        syscall
        movb    $0, text(%rip)

divide:
        mov     $-45, %eax
        cltd
        idivl   8(%rsp)
        ret     $8
