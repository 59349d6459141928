f:  .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    .cfi_remember_state
    jz 1f
    .skip 300
    .cfi_def_cfa 7, 8
    .cfi_restore 6
1:  .cfi_restore_state
    push %rbx
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbx, 0
    .cfi_register %r12, %rax
    .cfi_undefined %rip
    .cfi_escape 0x2e, 0x10
    ret
    .cfi_endproc
g:  .cfi_startproc
    .cfi_personality 0x9b, personality
    .cfi_lsda 0x1b, .Lhandlers
    ret
    .cfi_endproc
.section .gcc_except_table,"a",@progbits
.Lhandlers: .uleb128 .Lend - .Lbegin
.Lbegin: .skip 130
.Lend:
