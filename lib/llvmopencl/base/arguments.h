/* The layout of a launch's block of arguments, which <weir/launch.h> describes. */
#ifndef WEIR_ARGUMENTS_H
#define WEIR_ARGUMENTS_H

#include <llvm-c/Types.h>
#include <stdint.h>

/* The struct that a kernel's parameter passes by value, or NULL. */
LLVMTypeRef weir_struct_passed(LLVMValueRef parameter);
uint64_t weir_argument_bytes(LLVMValueRef parameter);
/* Where the next argument starts, if this one starts at `offset`. */
uint64_t weir_next_argument(LLVMValueRef parameter, uint64_t offset);

#endif
