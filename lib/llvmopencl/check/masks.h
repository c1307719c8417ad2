/* The shadow of a value, and how each instruction derives its own from its operands'. */
#ifndef WEIR_MASKS_H
#define WEIR_MASKS_H

#include "llvmopencl/check/checker.h"

/* `mask` is shaped like the value, with integers for its parts. A scalar's origin is WEIR_DEFINED
 * exactly if its mask is 0. Any other value may keep the origin of parts that it has lost. */
struct weir_shadow {
  LLVMValueRef mask, origin;
};

LLVMTypeRef weir_mask_type(struct weir_ir *ir, LLVMTypeRef type);
/* `shadows` maps values to theirs. One that it lacks is defined. */
struct weir_shadow weir_shadow_of(struct weir_ir *ir, const struct weir_map *shadows,
                                  LLVMValueRef value);
/* For a value of that type which is undefined as a whole, unless the origin is WEIR_DEFINED. */
struct weir_shadow weir_whole_shadow(struct weir_ir *ir, LLVMTypeRef type, LLVMValueRef origin);
/* WEIR_DEFINED if no bit of the mask is set. */
LLVMValueRef weir_exact_origin(struct weir_ir *ir, struct weir_shadow shadow);
LLVMValueRef weir_join_origins(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second);
/* For an instruction whose result depends on its operands alone. */
struct weir_shadow weir_derive_shadow(struct weir_ir *ir, const struct weir_map *shadows,
                                      LLVMValueRef instruction);

#endif
