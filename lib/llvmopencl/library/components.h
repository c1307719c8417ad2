/* Vector overloads of built-ins, derived from the scalar ones. */
#ifndef WEIR_COMPONENTS_H
#define WEIR_COMPONENTS_H

#include "llvmopencl/library/mangling.h"

#include <llvm-c/Types.h>

/* Gives the declaration a body that calls the component form, which it declares if need be. False
 * if the declaration's type does not suit its name. */
bool weir_define_by_components(LLVMValueRef function, const struct weir_component_form *form);

/* Marks a definition as the library's: inlined wherever called, and linked only if called. */
void weir_mark_builtin(LLVMValueRef function);

#endif
