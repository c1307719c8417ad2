/* LLVM's loop analysis, for flow of any form. */
#ifndef WEIR_BRIDGE_LOOPS_H
#define WEIR_BRIDGE_LOOPS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Stores how many loops each block lies in, in the order of the blocks. */
void weir_find_loop_depths(LLVMValueRef function, unsigned *depths);

#ifdef __cplusplus
}
#endif

#endif
