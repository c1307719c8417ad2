/* Moves program-scope variables out of the code, which must hold no mutable data.
 *
 *   @count = addrspace(1) global i32 3        %data = load (__weir_launch() + program_data)
 *   ... load i32, ptr @count            =>    ... load i32, ptr (%data + offset of count)
 *
 * Every kernel is a shared object of its own, so a constant moves too if an address leads from it
 * to a variable that moves, or the other way. Offsets are fixed when the program is linked and are
 * stored in its bitcode, so a stored binary does not depend on how a later release lays out. */
#include "llvmopencl/frontend/data.h"

#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/base/metadata.h"
#include "llvmopencl/bridge/module.h"
#include "llvmopencl/spirv/spirv.h"

#include <stdlib.h>
#include <weir/features.h>
#include <weir/launch.h>

static const char OFFSET[] = "weir.offset";

struct layout {
  struct weir_build *build;
  LLVMTargetDataRef sizes;
  struct weir_program_data *data;
  unsigned char *initial;
  bool failed;
};

static bool has_offset(LLVMValueRef variable) {
  return weir_attached_value(variable, OFFSET, 0) != NULL;
}

static uint64_t offset_of(LLVMValueRef variable) {
  return LLVMConstIntGetZExtValue(weir_attached_value(variable, OFFSET, 0));
}

static void fail(struct layout *layout, LLVMValueRef variable, const char *fault) {
  weir_build_error(layout->build, NULL, "the variable '%s' %s",
                   weir_build_source_name(layout->build, variable), fault);
  layout->failed = true;
}

static void allocate(struct layout *layout, LLVMValueRef variable);

static void allocate_targets(struct layout *layout, LLVMValueRef constant) {
  if (LLVMIsAGlobalVariable(constant))
    allocate(layout, constant);
  else
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
      allocate_targets(layout, LLVMGetOperand(constant, (unsigned)i));
}

static void allocate_referrers(struct layout *layout, LLVMValueRef constant) {
  for (LLVMUseRef use = LLVMGetFirstUse(constant); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGlobalVariable(user))
      allocate(layout, user);
    else if (LLVMIsAConstant(user))
      allocate_referrers(layout, user);
  }
}

static void allocate(struct layout *layout, LLVMValueRef variable) {
  if (has_offset(variable))
    return;
  uint64_t size = LLVMABISizeOfType(layout->sizes, LLVMGlobalGetValueType(variable));
  if (size > WEIR_MAX_GLOBAL_VARIABLE_BYTES) {
    fail(layout, variable, "is larger than CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE");
    return;
  }
  struct weir_program_data *data = layout->data;
  uint64_t alignment = LLVMPreferredAlignmentOfGlobal(layout->sizes, variable);
  uint64_t offset = (data->size + alignment - 1) / alignment * alignment;
  data->size = offset + (size > 0 ? size : 1);
  data->alignment = alignment > data->alignment ? alignment : data->alignment;
  weir_attach_value(variable, OFFSET,
                    LLVMConstInt(LLVMInt64TypeInContext(layout->build->context), offset, false));
  allocate_targets(layout, LLVMGetInitializer(variable));
  allocate_referrers(layout, variable);
}

static bool store_address(struct layout *layout, LLVMValueRef address, uint64_t at) {
  struct weir_program_data *data = layout->data;
  int64_t offset;
  LLVMValueRef base = weir_llvm_address_base(layout->build->module, address, &offset);
  if (LLVMIsAGlobalVariable(base)) {
    WEIR_APPEND(data->relocations, data->relocation_count,
                (struct weir_relocation){at, offset_of(base) + (uint64_t)offset});
    return true;
  }
  if (LLVMIsAConstantExpr(base) && LLVMGetConstOpcode(base) == LLVMIntToPtr)
    base = LLVMGetOperand(base, 0);
  if (!LLVMIsAConstantInt(base) && !LLVMIsNull(base))
    return false;
  offset += LLVMIsNull(base) ? 0 : LLVMConstIntGetSExtValue(base);
  LLVMTypeRef word = LLVMInt64TypeInContext(layout->build->context);
  return weir_llvm_store_number(LLVMConstInt(word, (uint64_t)offset, false), layout->initial + at);
}

static bool store(struct layout *layout, LLVMValueRef constant, uint64_t at) {
  if (LLVMIsNull(constant) || LLVMIsUndef(constant))
    return true;
  LLVMTypeRef type = LLVMTypeOf(constant);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind)
    return weir_llvm_store_number(constant, layout->initial + at) ||
           (LLVMABISizeOfType(layout->sizes, type) == sizeof(uint64_t) &&
            store_address(layout, constant, at));
  LLVMValueRef element;
  for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++) {
    uint64_t offset = kind == LLVMStructTypeKind
                          ? LLVMOffsetOfElement(layout->sizes, type, i)
                          : i * LLVMABISizeOfType(layout->sizes, LLVMTypeOf(element));
    if (!store(layout, element, at + offset))
      return false;
  }
  return true;
}

static bool is_mutable(LLVMValueRef variable) {
  return space_of(variable) == WEIR_GLOBAL_SPACE && !LLVMIsGlobalConstant(variable) &&
         !LLVMIsDeclaration(variable);
}

/* The host reaches a variable by the name that SPIR-V gives it for that, or else by its symbol. */
static void list_variable(struct layout *layout, LLVMValueRef variable) {
  LLVMValueRef given = weir_attached_value(variable, WEIR_HOST_NAME_METADATA, 0);
  if (!given && LLVMGetLinkage(variable) == LLVMInternalLinkage)
    return;
  unsigned length = (unsigned)strlen(weir_name(variable));
  const char *name = given ? LLVMGetMDString(given, &length) : weir_name(variable);
  struct weir_program_data *data = layout->data;
  WEIR_APPEND(data->variables, data->variable_count,
              (struct weir_variable_info){
                  weir_owned_text(&layout->build->owner, "%.*s", (int)length, name),
                  offset_of(variable),
                  LLVMABISizeOfType(layout->sizes, LLVMGlobalGetValueType(variable))});
}

bool weir_lay_out_data(struct weir_build *build, struct weir_program_data *data) {
  struct layout layout = {
      .build = build, .sizes = LLVMGetModuleDataLayout(build->module), .data = data};
  for (LLVMValueRef v = LLVMGetFirstGlobal(build->module); v; v = LLVMGetNextGlobal(v))
    if (is_mutable(v))
      allocate(&layout, v);
  if (layout.failed)
    return false;
  for (LLVMValueRef v = LLVMGetFirstGlobal(build->module); v; v = LLVMGetNextGlobal(v))
    if (is_mutable(v))
      list_variable(&layout, v);
  if (data->variables)
    weir_checked(weir_owner_adopt(&build->owner, data->variables));

  layout.initial = weir_owned_array(&build->owner, data->size, 1);
  for (LLVMValueRef v = LLVMGetFirstGlobal(build->module); v; v = LLVMGetNextGlobal(v))
    if (has_offset(v) && !store(&layout, LLVMGetInitializer(v), offset_of(v)))
      fail(&layout, v, "has an initialiser that is not supported");
  data->initial = (struct weir_bytes){layout.initial, data->size};
  while (data->initial.size > 0 && layout.initial[data->initial.size - 1] == 0)
    data->initial.size--;
  if (data->relocations)
    weir_checked(weir_owner_adopt(&build->owner, data->relocations));
  return !layout.failed;
}

static LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef base, uint64_t offset,
                                 const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(base));
  LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
  return LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context), base, &index, 1, name);
}

/* Tells the checker which variable a load of the data's address is for. */
static void describe_variable(LLVMValueRef load, LLVMValueRef variable) {

  LLVMModuleRef module = LLVMGetGlobalParent(variable);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  const char *name = weir_name(variable);
  uint64_t bytes =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(variable));
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                             LLVMValueAsMetadata(LLVMConstInt(word, offset_of(variable), false)),
                             LLVMValueAsMetadata(LLVMConstInt(word, bytes, false))};
  LLVMSetMetadata(load, metadata_kind(context, "weir.variable"),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, 3)));
}

static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef variable) {
  LLVMModuleRef module = LLVMGetGlobalParent(variable);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context, WEIR_GLOBAL_SPACE);
  LLVMTypeRef type = LLVMFunctionType(pointer, NULL, 0, false);
  static const char LAUNCH[] = "__weir_launch";
  LLVMValueRef query = LLVMGetOrInsertFunction(module, LAUNCH, sizeof LAUNCH - 1, type);
  LLVMValueRef launch = LLVMBuildCall2(builder, type, query, NULL, 0, "launch");
  LLVMValueRef field =
      build_offset(builder, launch, offsetof(struct weir_launch, program_data), "");
  LLVMValueRef data = LLVMBuildLoad2(builder, pointer, field, "program_data");
  mark_invariant(data);
  describe_variable(data, variable);
  LLVMValueRef address = build_offset(builder, data, offset_of(variable), weir_name(variable));
  return LLVMBuildPointerCast(builder, address, LLVMTypeOf(variable), "");
}

/* The address is made at the start of the function, where it serves a phi too. */
static void replace_in(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef variable) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(start))
    start = LLVMGetNextInstruction(start);
  LLVMPositionBuilderBefore(builder, start);
  LLVMValueRef address = build_address(builder, variable);
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
    if (LLVMGetOperand(instruction, i) == variable)
      LLVMSetOperand(instruction, i, address);
}

static LLVMValueRef first_instruction_using(LLVMValueRef variable) {
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use))
    if (LLVMIsAInstruction(LLVMGetUser(use)))
      return LLVMGetUser(use);
  return NULL;
}

void weir_lower_data(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; variable; variable = next) {
    next = LLVMGetNextGlobal(variable);
    if (!has_offset(variable))
      continue;
    weir_expand_constant_users(variable, NULL);
    for (LLVMValueRef user; (user = first_instruction_using(variable));)
      replace_in(builder, user, variable);
    LLVMReplaceAllUsesWith(variable, LLVMGetPoison(LLVMTypeOf(variable)));
    LLVMDeleteGlobal(variable);
  }
  LLVMDisposeBuilder(builder);
}
