#include "llvmopencl/bridge/loops.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

void weir_find_loop_depths(LLVMValueRef function, unsigned *depths) {
  Function &body = *unwrap<Function>(function);
  const DominatorTree dominators(body);
  const LoopInfo loops(dominators);
  for (const BasicBlock &block : body)
    *depths++ = loops.getLoopDepth(&block);
}

// A phi that is cut short on its way round is no recurrence yet, but the vectoriser makes it one.
static bool isNarrowCounter(const SCEV *expression, const Loop &loop) {
  if (!expression->getType()->isIntegerTy() || expression->getType()->getIntegerBitWidth() >= 32)
    return false;
  return SCEVExprContains(expression, [&](const SCEV *part) {
    if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(part))
      return recurrence->getLoop() == &loop;
    const auto *unknown = dyn_cast<SCEVUnknown>(part);
    const auto *phi = unknown ? dyn_cast<PHINode>(unknown->getValue()) : nullptr;
    return phi && phi->getParent() == loop.getHeader() && phi->getType() != expression->getType();
  });
}

static bool hasNarrowCounter(ScalarEvolution &evolution, const Loop &loop) {
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (evolution.isSCEVable(instruction.getType()) &&
          SCEVExprContains(evolution.getSCEV(&instruction),
                           [&](const SCEV *part) { return isNarrowCounter(part, loop); }))
        return true;
  return false;
}

void weir_restrain_loop_vectoriser(LLVMValueRef function) {
  Function &body = *unwrap<Function>(function);
  DominatorTree dominators(body);
  LoopInfo loops(dominators);
  const TargetLibraryInfoImpl knownCalls(body.getParent()->getTargetTriple());
  TargetLibraryInfo library(knownCalls);
  AssumptionCache assumptions(body);
  ScalarEvolution evolution(body, library, assumptions, dominators, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (hasVectorizeTransformation(loop) & TM_Enable)
      loop->setLoopID(nullptr);
    if (loop->isInnermost() && hasNarrowCounter(evolution, *loop))
      addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
  }
}
