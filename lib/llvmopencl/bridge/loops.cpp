#include "llvmopencl/bridge/loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

using namespace llvm;

void weir_find_loop_depths(LLVMValueRef function, unsigned *depths) {
  Function &body = *unwrap<Function>(function);
  const DominatorTree dominators(body);
  const LoopInfo loops(dominators);
  for (const BasicBlock &block : body)
    *depths++ = loops.getLoopDepth(&block);
}
