/* The metadata that Clang, and the front end after it, attach to functions and variables. */
#ifndef WEIR_METADATA_H
#define WEIR_METADATA_H

#include <llvm-c/Types.h>

/* Operand `index` of the node of this name, or NULL if `global` has no such node. */
LLVMValueRef weir_attached_value(LLVMValueRef global, const char *name, unsigned index);

/* Attaches a node of one constant. */
void weir_attach_value(LLVMValueRef global, const char *name, LLVMValueRef value);

#endif
