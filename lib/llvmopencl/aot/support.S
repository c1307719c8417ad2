/* What ahead-of-time builds hold a copy of: text for the header, and bitcode for printf. */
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

	.balign 8
	text weir_formatter_bitcode, lib/llvmopencl/aot/formatter.bc
.Lformatter_end:
	.balign 8
	.globl weir_formatter_bitcode_size
	.hidden weir_formatter_bitcode_size
weir_formatter_bitcode_size:
	.quad .Lformatter_end - weir_formatter_bitcode - 1

	.section .note.GNU-stack, "", %progbits
