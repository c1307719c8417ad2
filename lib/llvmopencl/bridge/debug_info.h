/* What Weir needs of LLVM's debug information and its C API lacks. */
#ifndef WEIR_BRIDGE_DEBUG_INFO_H
#define WEIR_BRIDGE_DEBUG_INFO_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of a scope within a function. */
LLVMMetadataRef weir_subprogram_of(LLVMMetadataRef scope);
const char *weir_subprogram_name(LLVMMetadataRef subprogram);
/* It has no linkage name afterwards. */
void weir_rename_subprogram(LLVMMetadataRef subprogram, const char *name);

/* Describes a function that has another's locations as one into which that other was inlined. */
void weir_describe_as_inlined(LLVMValueRef copy, LLVMValueRef original);

/* Takes the locations out of each loop's metadata, and drops what is then empty. */
void weir_drop_loop_locations(LLVMModuleRef module);
/* Takes the address spaces out of the expressions that locate variables. */
void weir_drop_address_classes(LLVMModuleRef module);

/* Forgets what the debugger was told about variables just before this instruction. */
void weir_drop_debug_records(LLVMValueRef instruction);
/* Forgets the variables of the function's own subprogram, but not of those inlined into it. */
void weir_drop_own_variables(LLVMValueRef function);
bool weir_is_declared(LLVMValueRef variable);
/* Tells the debugger that the variable in one alloca is in another now or, if `indirect`, at the
 * address that the other holds. */
void weir_move_declarations(LLVMValueRef from, LLVMValueRef to, bool indirect);
/* Turns the description of a function's static variable into that of an automatic one, and returns
 * it. NULL if the global has none. */
LLVMMetadataRef weir_make_automatic(LLVMValueRef global);

/* Gives the files of that name another directory. */
void weir_set_directory(LLVMModuleRef module, const char *file, const char *directory);

#ifdef __cplusplus
}
#endif

#endif
