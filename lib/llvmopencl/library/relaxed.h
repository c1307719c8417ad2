/* What the options that relax math mean to Weir. */
#ifndef WEIR_LIBRARY_RELAXED_H
#define WEIR_LIBRARY_RELAXED_H

#include <llvm-c/Types.h>

/* For a program whose built-ins are not linked yet. */
void weir_relax_math(LLVMModuleRef module);

#endif
