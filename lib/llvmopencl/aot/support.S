/* What ahead-of-time builds hold a copy of: text for the header, and bitcode for printf and for the
 * test of the CPU. */
.macro text name, path
	.globl \name
	.hidden \name
\name:
	.incbin "\path"
	.byte 0
.endm

.macro bitcode name, path
	.balign 8
	text \name, \path
1:
	.balign 8
	.globl \name\()_size
	.hidden \name\()_size
\name\()_size:
	.quad 1b - \name - 1
.endm

	.section .rodata
	text weir_launch_text, include/weir/launch.h
	text weir_range_text, include/weir/range.h
	text weir_threads_text, include/weir/threads.h
	bitcode weir_formatter_bitcode, lib/llvmopencl/aot/formatter.bc
	bitcode weir_x86_64_probe_bitcode, lib/llvmopencl/aot/probe-x86_64.bc
	bitcode weir_aarch64_probe_bitcode, lib/llvmopencl/aot/probe-aarch64.bc

	.section .note.GNU-stack, "", %progbits
