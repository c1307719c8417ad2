#include "llvmopencl/base/ir.h"

#include <string.h>

void weir_open_ir(struct weir_ir *ir, struct weir_pool *pool, LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  *ir = (struct weir_ir){
      .pool = pool,
      .module = module,
      .context = context,
      .builder = LLVMCreateBuilderInContext(context),
      .layout = LLVMGetModuleDataLayout(module),
      .none = LLVMVoidTypeInContext(context),
      .i1 = LLVMInt1TypeInContext(context),
      .i8 = LLVMInt8TypeInContext(context),
      .i32 = LLVMInt32TypeInContext(context),
      .i64 = LLVMInt64TypeInContext(context),
      .pointer = LLVMPointerTypeInContext(context, WEIR_PRIVATE_SPACE),
  };
}

void weir_close_ir(struct weir_ir *ir) {
  LLVMDisposeBuilder(ir->builder);
}

weir_values weir_instructions(struct weir_ir *ir, LLVMValueRef function) {
  weir_values all = {0};
  foreach_block (block, function)
    foreach_instruction (instruction, block)
      weir_push(ir->pool, all, instruction);
  return all;
}

weir_values weir_users(struct weir_ir *ir, LLVMValueRef value) {
  weir_values users = {0};
  struct weir_map seen = {0};
  foreach_use (use, value)
    if (weir_insert(ir->pool, &seen, LLVMGetUser(use)))
      weir_push(ir->pool, users, LLVMGetUser(use));
  return users;
}

weir_values weir_bodies(struct weir_ir *ir, LLVMValueRef only) {
  weir_values bodies = {0};
  if (only)
    weir_push(ir->pool, bodies, only);
  for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each && !only;
       each = LLVMGetNextFunction(each))
    if (!LLVMIsDeclaration(each))
      weir_push(ir->pool, bodies, each);
  return bodies;
}

weir_values weir_calls(struct weir_ir *ir, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
  return function ? weir_users(ir, function) : (weir_values){0};
}

unsigned weir_operand_count(LLVMValueRef instruction) {
  /* A pointer that is called through counts: it is a value like any other. */
  if (LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)))
    return LLVMGetNumArgOperands(instruction);
  return (unsigned)LLVMGetNumOperands(instruction);
}

const char *weir_stem(struct weir_pool *pool, LLVMValueRef value) {
  const char *name = weir_name(value);
  return weir_format(pool, "%.*s", (int)strcspn(name, "."), name);
}

static LLVMValueRef called_function(LLVMValueRef value) {
  return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

const char *weir_callee(LLVMValueRef value) {
  LLVMValueRef function = called_function(value);
  return function ? weir_name(function) : "";
}

LLVMValueRef weir_called_body(LLVMValueRef value) {
  LLVMValueRef function = called_function(value);
  return function && !LLVMIsDeclaration(function) ? function : NULL;
}

bool weir_calls_function(LLVMValueRef value, const char *name) {
  return strcmp(weir_callee(value), name) == 0;
}

bool weir_calls_family(LLVMValueRef value, const char *prefix) {
  return strncmp(weir_callee(value), prefix, strlen(prefix)) == 0;
}

bool weir_is_internal_name(const char *name) {
  return strncmp(name, "__weir_", strlen("__weir_")) == 0;
}

LLVMAttributeRef weir_parameter_attribute(LLVMValueRef parameter, const char *name) {
  return LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(parameter),
                                     weir_parameter_index(parameter) + 1, attribute_kind(name));
}

unsigned weir_called_intrinsic(LLVMValueRef value) {
  LLVMValueRef function = called_function(value);
  return function ? LLVMGetIntrinsicID(function) : 0;
}

bool weir_is_integer(LLVMValueRef value, int64_t *integer) {
  if (!LLVMIsAConstantInt(value) || !width_of(value) || width_of(value) > 64)
    return false;
  *integer = LLVMConstIntGetSExtValue(value);
  return true;
}

LLVMValueRef weir_incoming(LLVMValueRef phi, LLVMBasicBlockRef block) {
  unsigned index = 0;
  while (LLVMGetIncomingBlock(phi, index) != block)
    index++;
  return LLVMGetIncomingValue(phi, index);
}

LLVMValueRef weir_first_non_phi(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

LLVMValueRef weir_address(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return operand(instruction, 0);
  case LLVMStore:
    return operand(instruction, 1);
  default:
    return NULL;
  }
}

LLVMTypeRef weir_accessed_type(LLVMValueRef access) {
  return LLVMTypeOf(has_opcode(access, LLVMStore) ? operand(access, 0) : access);
}

bool weir_is_number(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         (bits >= 8 && bits <= 64 && is_power_of_two(bits));
}

bool weir_is_simple_access(LLVMValueRef instruction) {
  return weir_is_plain_access(instruction) && !LLVMGetVolatile(instruction);
}

bool weir_is_plain_access(LLVMValueRef instruction) {
  return (has_opcode(instruction, LLVMLoad) || has_opcode(instruction, LLVMStore)) &&
         !LLVMIsAtomic(instruction) &&
         (!LLVMGetVolatile(instruction) || space_of(weir_address(instruction)) == WEIR_LOCAL_SPACE);
}

LLVMValueRef weir_add_constant(struct weir_ir *ir, LLVMValueRef value, int64_t added) {
  if (!added)
    return value;
  if (kind_of(value) == LLVMPointerTypeKind)
    return advance(ir, value, integer(ir->i64, added));
  return binary(ir, LLVMAdd, value, integer(LLVMTypeOf(value), added));
}

LLVMValueRef weir_scale(struct weir_ir *ir, LLVMValueRef value, int64_t factor) {
  return factor == 1 ? value : binary(ir, LLVMMul, value, integer(LLVMTypeOf(value), factor));
}

LLVMValueRef weir_load(struct weir_ir *ir, LLVMTypeRef type, LLVMValueRef pointer, unsigned align) {
  LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, pointer, "");
  LLVMSetAlignment(load, align);
  return load;
}

LLVMValueRef weir_store(struct weir_ir *ir, LLVMValueRef value, LLVMValueRef pointer,
                        unsigned align) {
  LLVMValueRef store = LLVMBuildStore(ir->builder, value, pointer);
  LLVMSetAlignment(store, align);
  return store;
}

LLVMValueRef weir_call(struct weir_ir *ir, LLVMValueRef function, LLVMValueRef *arguments) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  return LLVMBuildCall2(ir->builder, type, function, arguments, LLVMCountParamTypes(type), "");
}

static LLVMTypeRef *types_of(struct weir_ir *ir, LLVMValueRef *values, unsigned count) {
  LLVMTypeRef *types = weir_new(ir->pool, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(values[i]);
  return types;
}

LLVMValueRef weir_call_intrinsic(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count) {
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMTypeRef *types = types_of(ir, arguments, count);
  return weir_call(ir, weir_declare_intrinsic(ir->module, id, result, types, count), arguments);
}

LLVMValueRef weir_declare(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count) {
  LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
  if (function)
    return function;
  return LLVMAddFunction(ir->module, name,
                         LLVMFunctionType(result, types_of(ir, arguments, count), count, false));
}

LLVMValueRef weir_call_pure(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                            LLVMValueRef *arguments, unsigned count) {
  LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
  if (!function) {
    function = weir_declare(ir, name, result, arguments, count);
    /* The value 0 of `memory` is memory(none). */
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "nosync"};
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
      weir_add_function_attribute(ir, function, attributes[i]);
  }
  return weir_call(ir, function, arguments);
}

LLVMValueRef weir_clone(struct weir_ir *ir, LLVMValueRef instruction) {
  LLVMValueRef copy = LLVMInstructionClone(instruction);
  LLVMInsertIntoBuilderWithName(ir->builder, copy, weir_name(instruction));
  LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(instruction));
  return copy;
}

LLVMValueRef weir_clone_with(struct weir_ir *ir, LLVMValueRef instruction, LLVMValueRef *operands) {
  LLVMValueRef copy = weir_clone(ir, instruction);
  foreach_operand (i, instruction)
    LLVMSetOperand(copy, i, operands[i]);
  return copy;
}

LLVMBasicBlockRef weir_new_block(struct weir_ir *ir, const char *name) {
  LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(ir->context, name);
  LLVMInsertExistingBasicBlockAfterInsertBlock(ir->builder, block);
  return block;
}

LLVMBasicBlockRef weir_open_before(struct weir_ir *ir, LLVMValueRef instruction) {
  LLVMBasicBlockRef first = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef rest = weir_split_block(instruction, "");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(first));
  build_in(ir, first);
  return rest;
}

void weir_close_before(struct weir_ir *ir, LLVMBasicBlockRef rest) {
  LLVMBuildBr(ir->builder, rest);
}

LLVMValueRef weir_new_variable(struct weir_ir *ir, LLVMTypeRef type, const char *name) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder));
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir->context);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef variable = LLVMBuildAlloca(builder, type, name);
  LLVMDisposeBuilder(builder);
  return variable;
}

static LLVMValueRef define_thread_variable(struct weir_ir *ir, const char *name, uint64_t bytes) {
  LLVMTypeRef type = LLVMArrayType2(ir->i8, bytes);
  LLVMValueRef variable = LLVMAddGlobal(ir->module, type, weir_format(ir->pool, "%s.own", name));
  LLVMSetInitializer(variable, LLVMConstNull(type));
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  LLVMSetThreadLocal(variable, true);
  LLVMSetAlignment(variable, 16);
  LLVMValueRef finder =
      LLVMAddFunction(ir->module, name, LLVMFunctionType(ir->pointer, NULL, 0, false));
  LLVMSetLinkage(finder, LLVMInternalLinkage);
  weir_add_function_attribute(ir, finder, "noinline");
  weir_add_function_attribute(ir, finder, "nounwind");
  struct weir_ir inside;
  weir_open_ir(&inside, ir->pool, ir->module);
  build_in(&inside, LLVMAppendBasicBlockInContext(ir->context, finder, "entry"));
  LLVMBuildRet(inside.builder,
               weir_call_intrinsic(&inside, "llvm.threadlocal.address", ir->pointer, &variable, 1));
  weir_close_ir(&inside);
  return finder;
}

/* The address comes from a function of its own. LLVM keeps values in xmm16 to xmm31 across the call
 * of __tls_get_addr that it writes, and the C library may overwrite them there. */
LLVMValueRef weir_thread_variable(struct weir_ir *ir, const char *name, uint64_t bytes) {
  LLVMValueRef finder = LLVMGetNamedFunction(ir->module, name);
  return weir_call(ir, finder ? finder : define_thread_variable(ir, name, bytes), NULL);
}

LLVMValueRef weir_read_variable(struct weir_ir *ir, LLVMValueRef variable) {
  return LLVMBuildLoad2(ir->builder, LLVMGetAllocatedType(variable), variable, "");
}

void weir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block) {
  LLVMAddIncoming(phi, &value, &block, 1);
}

LLVMValueRef weir_new_function(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                               weir_values parameters) {
  LLVMTypeRef *types = types_of(ir, parameters.at, parameters.count);
  LLVMValueRef function =
      LLVMAddFunction(ir->module, name, LLVMFunctionType(result, types, parameters.count, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  weir_add_function_attribute(ir, function, "alwaysinline");
  weir_add_function_attribute(ir, function, "nounwind");
  foreach_item (parameter, parameters)
    weir_set_name(LLVMGetParam(function, parameter_index), weir_name(parameter));
  return function;
}

static void mark_likely(struct weir_ir *ir, LLVMValueRef branch) {
  static const char name[] = "branch_weights";
  LLVMMetadataRef fields[] = {LLVMMDStringInContext2(ir->context, name, strlen(name)),
                              LLVMValueAsMetadata(integer(ir->i32, 7)),
                              LLVMValueAsMetadata(integer(ir->i32, 1))};
  LLVMSetMetadata(branch, metadata_kind(ir->context, "prof"),
                  LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, fields, 3)));
}

struct weir_fork weir_begin_fork(struct weir_ir *ir, LLVMValueRef likely) {
  struct weir_fork fork = {.end = weir_new_block(ir, "either")};
  fork.other = weir_new_block(ir, "unlikely");
  LLVMBasicBlockRef first = weir_new_block(ir, "likely");
  mark_likely(ir, LLVMBuildCondBr(ir->builder, likely, first, fork.other));
  build_in(ir, first);
  return fork;
}

void weir_switch_fork(struct weir_ir *ir, struct weir_fork *fork, LLVMValueRef value) {
  fork->likely_value = value;
  fork->likely_end = LLVMGetInsertBlock(ir->builder);
  LLVMBuildBr(ir->builder, fork->end);
  build_in(ir, fork->other);
}

LLVMValueRef weir_end_fork(struct weir_ir *ir, struct weir_fork *fork, LLVMValueRef value) {
  LLVMBasicBlockRef other_end = LLVMGetInsertBlock(ir->builder);
  LLVMBuildBr(ir->builder, fork->end);
  build_in(ir, fork->end);
  if (!value)
    return NULL;
  LLVMValueRef phi = LLVMBuildPhi(ir->builder, LLVMTypeOf(value), "");
  weir_add_incoming(phi, fork->likely_value, fork->likely_end);
  weir_add_incoming(phi, value, other_end);
  return phi;
}

void weir_set_name(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

void weir_replace(LLVMValueRef instruction, LLVMValueRef value) {
  LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

void weir_replace_with_name(struct weir_ir *ir, LLVMValueRef instruction, LLVMValueRef value) {
  const char *name = weir_format(ir->pool, "%s", weir_name(instruction));
  weir_replace(instruction, value);
  if (LLVMIsAInstruction(value))
    weir_set_name(value, name);
}

void weir_hint_loop(struct weir_ir *ir, LLVMValueRef back_edge, const char *hint,
                    LLVMValueRef value) {
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(ir->context, hint, strlen(hint)),
                             value ? LLVMValueAsMetadata(value) : NULL};
  /* A loop's node starts with itself. */
  LLVMMetadataRef self = LLVMTemporaryMDNode(ir->context, NULL, 0);
  LLVMMetadataRef fields[] = {self, LLVMMDNodeInContext2(ir->context, parts, value ? 2 : 1)};
  LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, fields, 2);
  LLVMMetadataReplaceAllUsesWith(self, node);
  LLVMSetMetadata(back_edge, metadata_kind(ir->context, "llvm.loop"),
                  LLVMMetadataAsValue(ir->context, node));
}

bool weir_has_loop_hint(struct weir_ir *ir, LLVMValueRef back_edge, const char *hint) {
  LLVMValueRef all = LLVMGetMetadata(back_edge, metadata_kind(ir->context, "llvm.loop"));
  for (unsigned i = 1; all && i < LLVMGetMDNodeNumOperands(all); i++) {
    LLVMValueRef node = operand(all, i);
    if (!node || LLVMGetMetadataKind(LLVMValueAsMetadata(node)) != LLVMMDTupleMetadataKind ||
        !LLVMGetMDNodeNumOperands(node))
      continue;
    unsigned length = 0;
    const char *name = LLVMGetMDString(operand(node, 0), &length);
    if (name && length == strlen(hint) && memcmp(name, hint, length) == 0)
      return true;
  }
  return false;
}

LLVMAttributeRef weir_attribute(struct weir_ir *ir, const char *name, uint64_t value) {
  return LLVMCreateEnumAttribute(ir->context, attribute_kind(name), value);
}

void weir_add_function_attribute(struct weir_ir *ir, LLVMValueRef function, const char *name) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, weir_attribute(ir, name, 0));
}

void weir_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  if (LLVMIsACallInst(function))
    LLVMRemoveCallSiteEnumAttribute(function, index, attribute_kind(name));
  else
    LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

const char *weir_undefined_internal(LLVMModuleRef module) {
  foreach_function (function, module)
    if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
        weir_is_internal_name(weir_name(function)))
      return weir_name(function);
  return NULL;
}

static void prefetch(struct weir_ir *ir, LLVMValueRef address, bool writes, int locality) {
  LLVMValueRef arguments[] = {address, integer(ir->i32, writes), integer(ir->i32, locality),
                              integer(ir->i32, 1)};
  weir_call_intrinsic(ir, "llvm.prefetch", ir->none, arguments, 4);
}

void weir_prefetch(struct weir_ir *ir, LLVMValueRef address) {
  prefetch(ir, address, false, 2);
}

void weir_prefetch_to_write(struct weir_ir *ir, LLVMValueRef address) {
  prefetch(ir, address, true, 3);
}

LLVMValueRef weir_broadcast(struct weir_ir *ir, LLVMValueRef scalar, unsigned count) {
  LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
  LLVMValueRef one = LLVMBuildInsertElement(ir->builder, poison, scalar, integer(ir->i64, 0), "");
  return LLVMBuildShuffleVector(ir->builder, one, poison,
                                LLVMConstNull(LLVMVectorType(ir->i32, count)), "");
}

bool weir_orders_nothing(LLVMValueRef atomic) {
  return !LLVMGetVolatile(atomic) && (LLVMGetOrdering(atomic) == LLVMAtomicOrderingMonotonic ||
                                      note_on(atomic, WEIR_LEGACY_MARK));
}
