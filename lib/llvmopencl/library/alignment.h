/* Accesses that count on no more alignment than their components have. */
#ifndef WEIR_ALIGNMENT_H
#define WEIR_ALIGNMENT_H

#include <llvm-c/Types.h>

void weir_relax_alignment(LLVMModuleRef module);

#endif
