#include "llvmopencl/bridge/debug_info.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

/* Positions among the operands of a node. */
enum {
  SUBPROGRAM_NAME = 2,
  UNIT_FILE = 0,
  FILE_DIRECTORY = 1,
  GLOBAL_EXPRESSION = 1
};

LLVMMetadataRef weir_subprogram_of(LLVMMetadataRef scope) {
  return wrap(unwrap<DILocalScope>(scope)->getSubprogram());
}

const char *weir_subprogram_name(LLVMMetadataRef subprogram) {
  StringRef name = unwrap<DISubprogram>(subprogram)->getName();
  return name.empty() ? "" : name.data();
}

void weir_rename_subprogram(LLVMMetadataRef subprogram, const char *name) {
  auto *node = unwrap<DISubprogram>(subprogram);
  node->replaceOperandWith(SUBPROGRAM_NAME, MDString::get(node->getContext(), name));
  node->replaceLinkageName(nullptr);
}

void weir_describe_as_inlined(LLVMValueRef copy, LLVMValueRef original) {
  const DISubprogram *inner = unwrap<Function>(original)->getSubprogram();
  if (!inner)
    return;
  LLVMContext &context = inner->getContext();
  DISubprogram *outer = MDNode::replaceWithDistinct(inner->clone());
  outer->replaceRetainedNodes({});
  unwrap<Function>(copy)->setSubprogram(outer);
  DILocation *call = DILocation::getDistinct(context, outer->getLine(), 0, outer);
  DenseMap<const MDNode *, MDNode *> nested;
  for (Instruction &instruction : instructions(unwrap<Function>(copy))) {
    instruction.dropDbgRecords();
    const DebugLoc &at = instruction.getDebugLoc();
    instruction.setDebugLoc(
        at ? DILocation::get(context, at.getLine(), at.getCol(), at.getScope(),
                             DebugLoc::appendInlinedAt(at, call, context, nested))
           : call);
  }
}

/* The branches of one loop go on sharing one node. */
void weir_drop_loop_locations(LLVMModuleRef module) {
  DenseMap<MDNode *, MDNode *> plain;
  for (Function &function : *unwrap(module)) {
    for (BasicBlock &block : function) {
      Instruction *branch = block.getTerminator();
      MDNode *loop = branch->getMetadata(LLVMContext::MD_loop);
      if (!loop)
        continue;
      if (!plain.contains(loop)) {
        updateLoopMetadataDebugLocations(
            *branch, [](Metadata *field) { return isa<DILocation>(field) ? nullptr : field; });
        MDNode *rest = branch->getMetadata(LLVMContext::MD_loop);
        plain[loop] = rest->getNumOperands() > 1 ? rest : nullptr;
      }
      branch->setMetadata(LLVMContext::MD_loop, plain[loop]);
    }
  }
}

static DIExpression *without_address_class(const DIExpression *expression) {
  unsigned space = 0;
  const DIExpression *plain = DIExpression::extractAddressClass(expression, space);
  return DIExpression::get(expression->getContext(),
                           plain ? plain->getElements() : ArrayRef<uint64_t>());
}

void weir_drop_address_classes(LLVMModuleRef module) {
  for (Function &function : *unwrap(module))
    for (Instruction &instruction : instructions(function))
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        record.setExpression(without_address_class(record.getExpression()));
  for (DICompileUnit *unit : unwrap(module)->debug_compile_units())
    for (DIGlobalVariableExpression *global : unit->getGlobalVariables())
      global->replaceOperandWith(GLOBAL_EXPRESSION, without_address_class(global->getExpression()));
}

void weir_drop_debug_records(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropDbgRecords();
}

void weir_drop_own_variables(LLVMValueRef function) {
  for (Instruction &instruction : instructions(unwrap<Function>(function)))
    for (DbgRecord &record : make_early_inc_range(instruction.getDbgRecordRange()))
      if (!record.getDebugLoc().getInlinedAt())
        record.eraseFromParent();
}

bool weir_is_declared(LLVMValueRef variable) {
  return !findDVRDeclares(unwrap(variable)).empty();
}

void weir_move_declarations(LLVMValueRef from, LLVMValueRef to, bool indirect) {
  auto *home = unwrap<Instruction>(to);
  for (DbgVariableRecord *record : findDVRDeclares(unwrap(from))) {
    record->removeFromParent();
    if (indirect)
      record->setExpression(
          DIExpression::prepend(record->getExpression(), DIExpression::DerefBefore));
    record->replaceVariableLocationOp(unwrap(from), home);
    home->getParent()->insertDbgRecordAfter(record, home);
  }
}

LLVMMetadataRef weir_make_automatic(LLVMValueRef global) {
  auto *variable = unwrap<GlobalVariable>(global);
  auto *described =
      cast_or_null<DIGlobalVariableExpression>(variable->getMetadata(LLVMContext::MD_dbg));
  const DIGlobalVariable *old = described ? described->getVariable() : nullptr;
  auto *scope = old ? dyn_cast_or_null<DILocalScope>(old->getScope()) : nullptr;
  if (!scope)
    return nullptr;
  variable->eraseMetadata(LLVMContext::MD_dbg);
  DICompileUnit *unit = scope->getSubprogram()->getUnit();
  SmallVector<Metadata *> others;
  for (DIGlobalVariableExpression *other : unit->getGlobalVariables())
    if (other != described)
      others.push_back(other);
  unit->replaceGlobalVariables(MDTuple::get(unit->getContext(), others));
  return wrap(DILocalVariable::get(unit->getContext(), scope, old->getName(), old->getFile(),
                                   old->getLine(), old->getType(), 0, DINode::FlagZero, 0, {}));
}

void weir_set_directory(LLVMModuleRef module, const char *file, const char *directory) {
  DebugInfoFinder finder;
  finder.processModule(*unwrap(module));
  /* All relative paths start from the directory of the unit's own file. */
  for (DICompileUnit *unit : finder.compile_units())
    unit->replaceOperandWith(UNIT_FILE,
                             DIFile::get(unit->getContext(), "program", unit->getDirectory()));
  SmallVector<DIScope *> scopes(finder.scopes());
  append_range(scopes, finder.subprograms());
  for (const DIScope *scope : scopes)
    if (scope->getFilename() == file)
      scope->getFile()->replaceOperandWith(FILE_DIRECTORY,
                                           MDString::get(scope->getContext(), directory));
}
