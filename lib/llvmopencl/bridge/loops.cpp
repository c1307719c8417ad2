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

// Asks one question at a time, since it is the union of the answers that loses some.
static bool needsWrapTestsOfTwoWidths(ScalarEvolution &evolution, const Loop &loop) {
  SmallVector<const SCEVPredicate *> assumed;
  evolution.getPredicatedBackedgeTakenCount(&loop, assumed);
  evolution.getPredicatedSymbolicMaxBackedgeTakenCount(&loop, assumed);
  SmallPtrSet<Type *, 2> types;
  auto note = [&](const SCEV *part) {
    if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(part)) {
      const SCEV *narrow = cast<SCEVCastExpr>(part)->getOperand();
      if (evolution.hasComputableLoopEvolution(narrow, &loop))
        types.insert(narrow->getType());
    }
    return false;
  };
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (evolution.isSCEVable(instruction.getType())) {
        const SCEV *value = evolution.getSCEV(&instruction);
        SCEVExprContains(value, note);
        evolution.convertSCEVToAddRecWithPredicates(value, &loop, assumed);
      }
  for (const SCEVPredicate *predicate : assumed)
    if (const auto *wrap = dyn_cast<SCEVWrapPredicate>(predicate))
      types.insert(wrap->getExpr()->getType());
  return types.size() > 1;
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
    if (loop->isInnermost() && needsWrapTestsOfTwoWidths(evolution, *loop))
      addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
  }
}
