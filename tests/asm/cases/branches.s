# Each pair is at the edge of a short branch's reach.
    jmp 1f
    .skip 127
1:  jmp 1f
    .skip 128
1:  .skip 126
    jne 1b
1:  .skip 127
    jne 1b
# Lengthening the second pushes the first out of reach.
    jz 2f
    jz 3f
    .skip 124
2:  .skip 10
3:  loop 3b
    jrcxz 3b
    jmp .
    .p2align 4,,10
    .p2align 3
    .weak replaceable
    .globl exported
exported:
replaceable:
private:
    jmp exported
    jmp replaceable
    jmp private
    jmp elsewhere
    jmp cold
    call exported
    call private
    call private@PLT
    lea exported(%rip), %rax
    lea private(%rip), %rax
    .fill 16 - (. - private) % 16, 1, 0xcc
.section .text.unlikely,"ax"
cold: ret
