/* Clang's header of OpenCL C types and constants, so that weircc needs no file of Clang's. */
	.section .rodata
	.globl weir_base_header
	.hidden weir_base_header
weir_base_header:
	.incbin "opencl-c-base.h"
	.incbin "lib/llvmopencl/frontend/prelude.cl"
	.byte 0

	.section .note.GNU-stack, "", %progbits
