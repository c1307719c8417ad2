/* Keeps the time of LLVM's code generator linear in the size of the code. */
#ifndef WEIR_TUNE_H
#define WEIR_TUNE_H

#include <llvm-c/Types.h>

/* Sets LLVM's options for this module, and may split its blocks. lld resets the options at each
 * link, so call it before each emission. */
void weir_tune_code_generator(LLVMModuleRef module);

#endif
