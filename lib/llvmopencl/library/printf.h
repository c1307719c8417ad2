/* Calls of printf as calls of the host's callback. */
#ifndef WEIR_LOWER_PRINTF_H
#define WEIR_LOWER_PRINTF_H

#include <llvm-c/Types.h>

void weir_lower_printf(LLVMModuleRef module);

#endif
