// Reads bitcode lazily, and takes constants apart.
#include "llvmopencl/bridge/module.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cstring>

using namespace llvm;

static Error readReachable(Module &module, StringRef root) {
  SmallVector<Function *> pending = {module.getFunction(root)};
  while (!pending.empty()) {
    Function *function = pending.pop_back_val();
    if (!function || !function->isMaterializable())
      continue;
    if (Error error = function->materialize())
      return error;
    for (Instruction &instruction : instructions(function))
      for (Value *operand : instruction.operands())
        if (auto *callee = dyn_cast<Function>(operand))
          pending.push_back(callee);
  }
  for (Function &function : module)
    if (function.isMaterializable())
      function.deleteBody();
  if (Error error = module.materializeAll())
    return error;
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  return Error::success();
}

LLVMModuleRef weir_llvm_read_bitcode(LLVMContextRef context, weir_bytes bitcode, const char *root) {
  MemoryBufferRef buffer({static_cast<const char *>(bitcode.data), bitcode.size}, "program");
  auto module = expectedToOptional(getLazyBitcodeModule(buffer, *unwrap(context)));
  if (!module || errorToBool(root ? readReachable(**module, root) : (*module)->materializeAll()))
    return nullptr;
  return wrap(module->release());
}

LLVMValueRef weir_llvm_address_base(LLVMModuleRef module, LLVMValueRef address, int64_t *offset) {
  Value *value = unwrap(address);
  if (auto *cast = dyn_cast<PtrToIntOperator>(value))
    value = cast->getPointerOperand();
  APInt distance(64, 0);
  if (value->getType()->isPointerTy())
    value = value->stripAndAccumulateConstantOffsets(unwrap(module)->getDataLayout(), distance,
                                                     /*AllowNonInbounds=*/true);
  *offset = distance.getSExtValue();
  return wrap(value);
}

unsigned weir_llvm_known_alignment(LLVMModuleRef module, LLVMValueRef pointer) {
  Align known = getKnownAlignment(unwrap(pointer), unwrap(module)->getDataLayout());
  return std::min<uint64_t>(known.value(), 1U << 30);
}

char *weir_llvm_demangle(const char *symbol) {
  ItaniumPartialDemangler name;
  if (!StringRef(symbol).starts_with("_Z") || name.partialDemangle(symbol))
    return nullptr;
  return name.isFunction() ? name.getFunctionName(nullptr, nullptr)
                           : name.finishDemangle(nullptr, nullptr);
}

bool weir_llvm_store_number(LLVMValueRef constant, void *bytes) {
  APInt bits;
  if (auto *integer = dyn_cast<ConstantInt>(unwrap(constant)))
    bits = integer->getValue();
  else if (auto *real = dyn_cast<ConstantFP>(unwrap(constant)))
    bits = real->getValueAPF().bitcastToAPInt();
  else
    return false;
  std::memcpy(bytes, bits.getRawData(), divideCeil(bits.getBitWidth(), 8));
  return true;
}
