#define COUNT 3
#define ENTRY(name) .globl name; name:
#define LABEL(n) .L ## n
# a comment, which isn't a directive
#ifdef __ASSEMBLER__
ENTRY(
    start)
	movl $COUNT, %eax	// gone
LABEL(1): jmp 1f
	movb $'a, %al
#endif
