/* Changing a type throughout a module. */
#ifndef WEIR_BRIDGE_RETYPE_H
#define WEIR_BRIDGE_RETYPE_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>

LLVM_C_EXTERN_C_BEGIN

/* Gives a type's replacement, or the type itself. */
typedef LLVMTypeRef weir_type_map(LLVMTypeRef type);

/* Applies `map` to the target extension types in every function, also inside arrays and structs.
 * A function whose own type changes is replaced by one of the same name, attributes and metadata.
 */
void weir_retype_functions(LLVMModuleRef module, weir_type_map *map);

void weir_erase_named_metadata(LLVMModuleRef module);

LLVM_C_EXTERN_C_END

#endif
