	.globl	main
main:
	push	%rbx
	mov	$3, %edi
	call	sum
	mov	%eax, result(%rip)
	pop	%rbx
	ret

sum:
	xor	%eax, %eax
again:
	add	%edi, %eax
	dec	%edi
	jnz	again
	ret

	.data
result:	.long	0
