#include "llvmopencl/bridge/ir.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

LLVMBasicBlockRef weir_split_block(LLVMValueRef first, const char *name) {
  auto *instruction = unwrap<Instruction>(first);
  return wrap(instruction->getParent()->splitBasicBlock(instruction, name));
}

void weir_replace_incoming_block(LLVMBasicBlockRef block, LLVMBasicBlockRef from,
                                 LLVMBasicBlockRef to) {
  unwrap(block)->replacePhiUsesWith(unwrap(from), unwrap(to));
}

void weir_expand_constant_users(LLVMValueRef constant, LLVMValueRef function) {
  convertUsersOfConstantsToInstructions({unwrap<Constant>(constant)},
                                        cast_or_null<Function>(unwrap(function)));
}

unsigned weir_parameter_index(LLVMValueRef parameter) {
  return unwrap<Argument>(parameter)->getArgNo();
}

LLVMValueRef weir_clone_function(LLVMValueRef function) {
  /* Metadata stays shared: the copy belongs to the same source. */
  Function *old = unwrap<Function>(function);
  Function *copy = Function::Create(old->getFunctionType(), Function::InternalLinkage,
                                    old->getName(), old->getParent());
  copy->setAttributes(old->getAttributes());
  ValueToValueMapTy copies;
  for (Argument &argument : old->args())
    copies[&argument] = copy->getArg(argument.getArgNo());
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock &block : *old) {
    blocks.push_back(CloneBasicBlock(&block, copies, "", copy));
    copies[&block] = blocks.back();
  }
  remapInstructionsInBlocks(blocks, copies);
  return wrap(copy);
}

void weir_swap_bodies(LLVMValueRef first, LLVMValueRef second) {
  Function *one = unwrap<Function>(first);
  Function *other = unwrap<Function>(second);
  BasicBlock *own = &one->getEntryBlock();
  one->splice(one->begin(), other);
  other->splice(other->end(), one, own->getIterator(), one->end());
  for (Function *function : {one, other})
    for (Argument &argument : (function == one ? other : one)->args())
      argument.replaceUsesWithIf(function->getArg(argument.getArgNo()), [&](Use &use) {
        return cast<Instruction>(use.getUser())->getFunction() == function;
      });
}

LLVMValueRef weir_splat_constant(LLVMValueRef constant, unsigned count) {
  return wrap(ConstantVector::getSplat(ElementCount::getFixed(count), unwrap<Constant>(constant)));
}

void weir_set_type(LLVMValueRef instruction, LLVMTypeRef type) {
  unwrap(instruction)->mutateType(unwrap(type));
}

void weir_drop_poison_flags(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
}

bool weir_is_prefetch(LLVMValueRef value) {
  const auto *call = dyn_cast<IntrinsicInst>(unwrap(value));
  return call && call->getIntrinsicID() == Intrinsic::prefetch;
}

bool weir_touches_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadOrWriteMemory() && !weir_is_prefetch(instruction);
}

bool weir_has_side_effects(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory() && !weir_is_prefetch(instruction);
}

bool weir_intrinsic_is_elementwise(unsigned id) {
  return isTriviallyScalarizable(id, nullptr) || id == Intrinsic::arithmetic_fence;
}

bool weir_intrinsic_argument_is_scalar(unsigned id, unsigned index) {
  return isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
}

LLVMValueRef weir_declare_intrinsic(LLVMModuleRef module, unsigned id, LLVMTypeRef result,
                                    LLVMTypeRef *arguments, unsigned count) {
  return wrap(Intrinsic::getOrInsertDeclaration(unwrap(module), id, unwrap(result),
                                                ArrayRef(unwrap(arguments), count)));
}
