/* Images, samplers and events as ordinary values. */
#ifndef WEIR_OPAQUE_TYPES_H
#define WEIR_OPAQUE_TYPES_H

#include <llvm-c/Types.h>

/* What Clang calls to make a sampler of its constant bits. */
#define WEIR_SAMPLER_INITIALISER "__translate_sampler_initializer"

void weir_lower_opaque_types(LLVMModuleRef module);

#endif
