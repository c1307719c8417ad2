#include "llvmopencl/bridge/forms.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>

using namespace llvm;

weir_flow_form weir_flow_form_of(LLVMValueRef function) {
  Function &body = *unwrap<Function>(function);
  const DominatorTree dominators(body);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function *> order(&body);
  return {
      all_of(body,
             [&](const BasicBlock &block) { return dominators.isReachableFromEntry(&block); }),
      !containsIrreducibleCFG<const BasicBlock *>(order, loops),
      all_of(loops.getLoopsInPreorder(),
             [](const Loop *loop) { return loop->isLoopSimplifyForm(); }),
      all_of(loops,
             [&](const Loop *loop) { return loop->isRecursivelyLCSSAForm(dominators, loops); }),
  };
}
