/* The text that every generated header holds a copy of. */
.macro text name, path
	.globl \name
	.hidden \name
\name:
	.incbin "\path"
	.byte 0
.endm

	.section .rodata
	text weir_launch_text, include/weir/launch.h
	text weir_range_text, include/weir/range.h

	.section .note.GNU-stack, "", %progbits
