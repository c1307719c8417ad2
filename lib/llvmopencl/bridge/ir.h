/* What the passes need of LLVM's IR and its C API lacks. */
#ifndef WEIR_BRIDGE_IR_H
#define WEIR_BRIDGE_IR_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Moves `first` and what follows it to a new block, which the old block then branches to. */
LLVMBasicBlockRef weir_split_block(LLVMValueRef first, const char *name);
/* Makes the phis of `block` name `to` where they named `from`. */
void weir_replace_incoming_block(LLVMBasicBlockRef block, LLVMBasicBlockRef from,
                                 LLVMBasicBlockRef to);
/* Turns the constant expressions over `constant` into instructions, in one function or, for NULL,
 * in all. */
void weir_expand_constant_users(LLVMValueRef constant, LLVMValueRef function);

unsigned weir_parameter_index(LLVMValueRef parameter);
LLVMValueRef weir_clone_function(LLVMValueRef function);
/* Of two functions of one type. */
void weir_swap_bodies(LLVMValueRef first, LLVMValueRef second);
LLVMValueRef weir_splat_constant(LLVMValueRef constant, unsigned count);

/* Changes the type of an instruction that nothing uses yet. */
void weir_set_type(LLVMValueRef instruction, LLVMTypeRef type);
/* Clears nsw, nuw, exact, inbounds and the like. */
void weir_drop_poison_flags(LLVMValueRef instruction);
bool weir_is_prefetch(LLVMValueRef value);
/* Neither of these holds of a prefetch. */
bool weir_touches_memory(LLVMValueRef instruction);
bool weir_has_side_effects(LLVMValueRef instruction);

bool weir_intrinsic_is_elementwise(unsigned id);
/* Whether this argument stays a scalar when the others are vectors. */
bool weir_intrinsic_argument_is_scalar(unsigned id, unsigned index);
LLVMValueRef weir_declare_intrinsic(LLVMModuleRef module, unsigned id, LLVMTypeRef result,
                                    LLVMTypeRef *arguments, unsigned count);

#ifdef __cplusplus
}
#endif

#endif
