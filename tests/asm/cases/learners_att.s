/* What the compilers that people write
   from books emit. */
.data 1
.L0: .string "later"
.data
first: .value 1, -2; .byte 'a', 'b, '\n', '#', ';'
.lcomm buffer, 8
.local counter
.comm counter, 4, 4
.comm shared, 24
.section .tdata,"awT",@progbits
mine: .long 7
.text
.global main
main: push %rbp; mov %rsp, %rbp   # two statements
    mov $.L0,%rax
    mov $-1, %eax
    mov $4294967295, %eax
    mov $4294967296, %rax
    mov $0xffffffffffffffff, %rdi
    and $0xfffffff0, %esp
    andb $~0x80, %al
    movzb %al, %rax
    movzx %al, %eax
    movsxd %eax, %rax
    movsbl (%rax), %eax
    movswq -2(%rbp), %rdx
    movslq %edi, %rdi
    movzwl %ax, %eax
    movd %rax, %xmm0
    movq %xmm0, %rax
    cvtsi2sdl (%rsp), %xmm0
    cvtsi2ssq %rax, %xmm1
    cvttsd2sil 8(%rsp), %edx
    cvttsd2siq %xmm0, %rax
    sal %cl, %eax
    sarq $1, %rax
    shl %rdx
    cqo; cqto; cltd; cltq
    idivl -4(%rbp)
    fldt 16(%rbp); fildll (%rsp); fistps (%rsp); flds (%rax); fstpl (%rax)
    fsubrp; fdivrp; fsubp %st, %st(2); fsub %st, %st(1); fdiv %st(1), %st
    fucomip; fcomip %st(1), %st; fstp %st(0); fnstcw -10(%rsp)
1:  lock cmpxchg %edx, (%rdi)
    jne 1b
    je 1f
    lock; xaddl %eax, %fs:4(%rdi)
    rep stosb
    rep;movsq (%rsi), %es:(%rdi)
    rep stos %eax, %es:(%rdi)
    repz ret
1:  mov %fs:0, %rax
    add $mine@tpoff, %rax
    mov %fs:mine@tpoff, %eax
    movq mine@gottpoff(%rip), %rax
    data16 lea mine@tlsgd(%rip), %rdi
    .value 0x6666
    rex64
    call __tls_get_addr@PLT
    mov stdout@GOTPCREL(%rip), %rax
    call *puts@GOTPCREL(%rip)
    call *%r10
    jmp *table(,%rax,8)
    notrack jmp *%rax
    movl $5, counter(%rip)
    movl $first+4, buffer+8(%rbx)
    lea (8*2)(%rax, %rbx, 1<<2), %rcx
    MOVL %EAX, (%RSP)
    leaveq
    retq
