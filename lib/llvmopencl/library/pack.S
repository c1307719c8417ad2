/* Embeds the pack that make-pack wrote. */
	.section .rodata
	.balign 8
	.globl weir_builtin_pack
	.hidden weir_builtin_pack
weir_builtin_pack:
	.incbin "lib/kernel/builtins.pack"

	.section .note.GNU-stack, "", %progbits
