.intel_syntax noprefix
.data
message: .ascii "hi\n"
length = . - message
.comm total, 8
.text
.globl main
main:
    push [rbp-8]
    pop qword ptr [rax]
    push 42
    push OFFSET message
    movzb rax, al
    movzx eax, BYTE PTR [rdi+rsi]
    movsx rax, eax
    movsxd rax, dword ptr -20[rbp]
    lea rbx, message
    lea rdi, message[rip]
    lea rdi, [rip + message + 1]
    lea rax, [rax+rax*2]
    lea rax, [8*rcx + rsp - 4]
    lea rax, [rcx + rsp]
    mov rax, [rip + total@GOTPCREL]
    mov edi, OFFSET FLAT:message+2
    mov edx, length
    mov eax, total
    mov rax, QWORD PTR fs:40
    mov rax, qword ptr fs:[0]
    mov DWORD PTR ds:0, 0
    mov byte ptr [rbp - 1], 'x'
    mov rax, [rbx][rcx*4][8]
    imul rax, rdi
    imul rax, 8
    cvttsd2siq rax, xmm0
    movsd xmm0, QWORD PTR .LC0[rip]
    movsd
    rep movsq es:[rdi], [rsi]
    rep stosd
    fld TBYTE PTR 16[rbp]
    fsubp st(1), st
    fdivr st(2), st(0)
    call [QWORD PTR 8[rax]]
    call rax
    call puts
    jmp [QWORD PTR .LC0[0+rax*8]]
    jmp short done
    jz done
    MOV EAX, 0X10
    mov eax, 1 shl 4 or 7 mod 4
    call near ptr done
    jmp $+2
done:
    ret
.att_syntax
    movl $1, %eax
.section .rodata.cst8,"aM",@progbits,8
.LC0: .double 1.5
