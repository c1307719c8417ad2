/* LLVM's loop analysis, for flow of any form. */
#ifndef WEIR_BRIDGE_LOOPS_H
#define WEIR_BRIDGE_LOOPS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Stores how many loops each block lies in, in the order of the blocks. */
void weir_find_loop_depths(LLVMValueRef function, unsigned *depths);

/* Readies a function for LLVM's loop vectoriser, which must neither reorder floating-point sums at
 * a pragma's word, nor see a loop whose counters may wrap round at two widths, as in `a[i & 1023] =
 * b[i & 15]`. LLVM 22 takes the test of the wider counter to cover the narrower. */
void weir_restrain_loop_vectoriser(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
