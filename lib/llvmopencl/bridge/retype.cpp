// Changing a type throughout a module, with LLVM's value mapper.
#include "llvmopencl/bridge/retype.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace {

class TypeMap final : public ValueMapTypeRemapper {
public:
  explicit TypeMap(weir_type_map *map) : map(map) {}

  Type *remapType(Type *type) override {
    if (type->isTargetExtTy())
      return unwrap(map(wrap(type)));
    if (!type->isAggregateType() && !type->isFunctionTy())
      return type;
    if (Type *found = rebuilt.lookup(type))
      return found;
    Type *result = rebuild(type);
    rebuilt[type] = result;
    return result;
  }

  bool changes(Type *type) {
    return remapType(type) != type;
  }

private:
  Type *rebuild(Type *type) {
    SmallVector<Type *> parts;
    for (Type *part : type->subtypes())
      parts.push_back(remapType(part));
    if (equal(parts, type->subtypes()))
      return type;
    if (auto *function = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    if (auto *record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    return ArrayType::get(parts[0], type->getArrayNumElements());
  }

  weir_type_map *map;
  DenseMap<Type *, Type *> rebuilt;
};

void replace_function(Function &old, TypeMap &types) {
  auto *type = cast<FunctionType>(types.remapType(old.getFunctionType()));
  Function *fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
  fresh->copyAttributesFrom(&old);
  fresh->copyMetadata(&old, 0);
  fresh->takeName(&old);
  fresh->splice(fresh->begin(), &old);
  for (auto [from, to] : zip(old.args(), fresh->args())) {
    to.takeName(&from);
    from.mutateType(to.getType());
    from.replaceAllUsesWith(&to);
  }
  old.replaceAllUsesWith(fresh);
  old.eraseFromParent();
}

bool mentions_changed_type(Instruction &instruction, TypeMap &types) {
  if (auto *variable = dyn_cast<AllocaInst>(&instruction))
    return types.changes(variable->getAllocatedType());
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return types.changes(address->getSourceElementType());
  if (auto *call = dyn_cast<CallBase>(&instruction))
    return types.changes(call->getFunctionType());
  return types.changes(instruction.getType()) ||
         any_of(instruction.operands(), [&](Use &use) { return types.changes(use->getType()); });
}

} // namespace

void weir_retype_functions(LLVMModuleRef module, weir_type_map *map) {
  TypeMap types(map);
  ValueToValueMapTy values;
  ValueMapper mapper(values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &types);
  for (Function &function : make_early_inc_range(*unwrap(module))) {
    for (Instruction &instruction : instructions(function))
      if (mentions_changed_type(instruction, types))
        mapper.remapInstruction(instruction);
    if (types.changes(function.getFunctionType()))
      replace_function(function, types);
  }
}

void weir_erase_named_metadata(LLVMModuleRef module) {
  for (NamedMDNode &node : make_early_inc_range(unwrap(module)->named_metadata()))
    node.eraseFromParent();
}
