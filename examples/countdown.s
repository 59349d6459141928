# Counts down from 3 with two system calls and no C library.
# Try:  tcc-py emu examples/countdown.s --trace

        .intel_syntax noprefix

        .equ    SYS_WRITE, 1
        .equ    SYS_EXIT, 60
        .equ    STDOUT, 1

        .data
line:   .ascii  "?\n"
last:   .ascii  "Lift-off!\n"
        .equ    LAST_LENGTH, . - last

        .text
        .globl  _start
_start:
        mov     ebx, 3                  # system calls leave rbx alone
1:      lea     eax, [rbx + '0']
        mov     [rip + line], al
        lea     rsi, [rip + line]
        mov     edx, 2
        call    print
        dec     ebx
        jnz     1b

        lea     rsi, [rip + last]
        mov     edx, LAST_LENGTH
        call    print

        mov     eax, SYS_EXIT
        xor     edi, edi
        syscall

# Writes rdx bytes, from the address in rsi.
print:
        mov     eax, SYS_WRITE
        mov     edi, STDOUT
        syscall
        ret
