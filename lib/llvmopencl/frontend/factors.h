#ifndef WEIR_FACTORS_H
#define WEIR_FACTORS_H

#include <llvm-c/Types.h>
#include <stdint.h>

/* As weir_kernel_info.factors. */
uint64_t weir_find_factors(LLVMValueRef kernel);

#endif
