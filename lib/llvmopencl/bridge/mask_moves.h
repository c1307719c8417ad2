/* A machine pass that keeps LLVM from spilling an AVX-512 mask with its upper bits. */
#ifndef WEIR_BRIDGE_MASK_MOVES_H
#define WEIR_BRIDGE_MASK_MOVES_H

#include <llvm-c/ExternC.h>

LLVM_C_EXTERN_C_BEGIN

/* Adds the pass to every later code generator for x86. */
void weir_llvm_protect_mask_moves(void);

LLVM_C_EXTERN_C_END

#endif
