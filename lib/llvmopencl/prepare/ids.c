/* Turns the kernel into a function for one work-item, which gets all that it may ask for as
 * parameters (enum weir_id, enum weir_parameter). What the variant knows becomes a constant.
 *
 *   kernel(args) { ... get_global_id(0) ... }
 *     =>   kernel.item(x, y, z, ..., args) { ... first_id.0 + x ... }
 *
 * Local variables and arguments become offsets into local memory. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/base/arguments.h"
#include "llvmopencl/base/metadata.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

#include <string.h>

/* Rows of local arrays then start on cache lines more often. */
enum {
  LOCAL_ALIGNMENT = 64
};

static LLVMTypeRef pointer_type(struct weir_ir *ir, unsigned space) {
  return LLVMPointerTypeInContext(ir->context, space);
}

static bool is_local_pointer(LLVMValueRef value) {
  return kind_of(value) == LLVMPointerTypeKind && space_of(value) == WEIR_LOCAL_SPACE;
}

static LLVMTypeRef type_of_parameter(struct weir_unit *unit, unsigned index) {
  struct weir_ir *ir = unit->ir;
  if (index < WEIR_GROUP_ID || index == WEIR_WORK_DIM)
    return ir->i32;
  if (index < WEIR_WORK_DIM)
    return unit->compact ? ir->i32 : ir->i64;
  if (index == WEIR_PRIVATE_MEMORY)
    return ir->pointer;
  return pointer_type(ir, index == WEIR_LAUNCH ? WEIR_GLOBAL_SPACE : WEIR_LOCAL_SPACE);
}

/* Each has a dot, so none takes a name from an argument. */
static const char *name_of_parameter(struct weir_unit *unit, unsigned index) {
  static const char *const first[] = {"id.x", "id.y", "id.z", "id.item", "items.capacity"};
  static const char *const triples[] = {"local_size",  "enqueued_size", "group_id",  "first_id",
                                        "global_size", "global_offset", "num_groups"};
  static const char *const last[] = {"work.dim", "launch.block", "local.memory", "private.memory"};
  if (index < WEIR_LOCAL_SIZE)
    return first[index];
  if (index >= WEIR_WORK_DIM)
    return last[index - WEIR_WORK_DIM];
  index -= WEIR_LOCAL_SIZE;
  return weir_format(unit->ir->pool, "%s.%u", triples[index / 3], index % 3);
}

static void set_range(struct weir_ir *ir, LLVMValueRef function, unsigned index, uint64_t least,
                      uint64_t end) {
  LLVMAddAttributeAtIndex(
      function, index + 1,
      LLVMCreateConstantRangeAttribute(ir->context, attribute_kind("range"), 32, &least, &end));
}

static void describe_parameters(struct weir_unit *unit, LLVMValueRef function) {
  struct weir_ir *ir = unit->ir;
  for (unsigned index = 0; index < WEIR_ARGUMENTS; index++)
    weir_set_name(LLVMGetParam(function, index), name_of_parameter(unit, index));
  for (unsigned d = 0; d < 3; d++) {
    weir_mark(LLVMGetParam(function, WEIR_FIRST_ID + d), WEIR_FIRST_ID_MARK, "");
    weir_mark(LLVMGetParam(function, WEIR_GROUP_ID + d), WEIR_GROUP_ID_MARK, "");
  }
  weir_mark_object(LLVMGetParam(function, WEIR_LOCAL_MEMORY), WEIR_OWNED_OBJECT);
  weir_mark_object(LLVMGetParam(function, WEIR_PRIVATE_MEMORY), WEIR_OWNED_OBJECT);
  LLVMAddAttributeAtIndex(function, WEIR_LAUNCH + 1, weir_attribute(ir, "readonly", 0));
}

/* Only the kernel has these, since they do not hold once the axes are chosen and groups merged. */
static void describe_ranges(struct weir_unit *unit) {
  for (unsigned axis = 0; axis < 3; axis++) {
    unsigned size = unit->geometry.size[axis] ? unit->geometry.size[axis] : WEIR_MAX_GROUP_SIZE;
    set_range(unit->ir, unit->kernel, axis, 0,
              unit->geometry.merged && axis == WEIR_X ? INT32_MAX : size);
  }
  for (unsigned index = WEIR_LOCAL_SIZE; index < WEIR_GROUP_ID; index++)
    set_range(unit->ir, unit->kernel, index, 1, WEIR_MAX_GROUP_SIZE + 1);
  for (unsigned index = WEIR_GROUP_ID; unit->compact && index < WEIR_WORK_DIM; index++)
    set_range(unit->ir, unit->kernel, index, 0, WEIR_COMPACT_LIMIT + 1);
}

/* A function with the old one's body and parameters, behind those of enum weir_parameter. The old
 * parameters are still in use. */
static LLVMValueRef add_parameters(struct weir_unit *unit, LLVMValueRef old, const char *name) {
  struct weir_ir *ir = unit->ir;
  unsigned count = WEIR_ARGUMENTS + LLVMCountParams(old);
  LLVMTypeRef *types = weir_new(ir->pool, LLVMTypeRef, count);
  for (unsigned i = 0; i < WEIR_ARGUMENTS; i++)
    types[i] = type_of_parameter(unit, i);
  for (unsigned i = WEIR_ARGUMENTS; i < count; i++) {
    LLVMValueRef argument = LLVMGetParam(old, i - WEIR_ARGUMENTS);
    types[i] = old == unit->kernel && is_local_pointer(argument) ? ir->i64 : LLVMTypeOf(argument);
  }
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
  LLVMValueRef function = LLVMAddFunction(ir->module, weir_format(ir->pool, "%s.item", name),
                                          LLVMFunctionType(result, types, count, false));
  weir_add_function_attribute(ir, function, "convergent");
  weir_add_function_attribute(ir, function, "nounwind");
  describe_parameters(unit, function);
  for (unsigned i = WEIR_ARGUMENTS; i < count; i++)
    weir_set_name(LLVMGetParam(function, i), weir_name(LLVMGetParam(old, i - WEIR_ARGUMENTS)));
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(function, block);
  }
  if (LLVMGetSubprogram(old))
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
  build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  return function;
}

static bool find_known(const struct weir_unit *unit, unsigned index, uint32_t *value) {
  const struct weir_variant *variant = &unit->job->variant;
  for (unsigned i = 0; i < variant->known_count; i++) {
    if (variant->known[i].index == index) {
      *value = variant->known[i].value;
      return true;
    }
  }
  return false;
}

unsigned weir_struct_alignment(struct weir_ir *ir, LLVMValueRef parameter) {
  LLVMAttributeRef stated = weir_parameter_attribute(parameter, "align");
  return stated ? (unsigned)LLVMGetEnumAttributeValue(stated)
                : LLVMABIAlignmentOfType(ir->layout, weir_struct_passed(parameter));
}

/* Each work-item may change its own copy. LLVM drops a copy that is only read. */
static LLVMValueRef copy_struct(struct weir_ir *ir, LLVMValueRef old, LLVMValueRef given) {
  unsigned align = weir_struct_alignment(ir, old);
  LLVMValueRef copy = weir_new_variable(ir, weir_struct_passed(old), weir_name(given));
  LLVMSetAlignment(copy, align);
  LLVMBuildMemCpy(ir->builder, copy, align, given, align,
                  integer(ir->i64, (int64_t)weir_argument_bytes(old)));
  return copy;
}

static void describe_struct(struct weir_unit *unit, LLVMValueRef old, LLVMValueRef given) {
  struct weir_ir *ir = unit->ir;
  uint64_t bytes = weir_argument_bytes(old);
  unsigned align = weir_struct_alignment(ir, old);
  const LLVMAttributeRef attributes[] = {
      weir_attribute(ir, "noalias", 0), weir_attribute(ir, "readonly", 0),
      weir_attribute(ir, "align", align), weir_attribute(ir, "dereferenceable", bytes)};
  for (unsigned i = 0; i < 4 && bytes; i++)
    LLVMAddAttributeAtIndex(unit->kernel, weir_parameter_index(given) + 1, attributes[i]);
  weir_mark_number(given, WEIR_COPY_BYTES_MARK, bytes);
  weir_mark_number(given, WEIR_COPY_ALIGNMENT_MARK, align);
  weir_mark_object(given, WEIR_SMALL_OBJECT);
}

/* What stands for the kernel's argument in the item function. */
static LLVMValueRef take_argument(struct weir_unit *unit, LLVMValueRef old, unsigned index) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef given = parameter(unit, WEIR_ARGUMENTS + index);
  uint32_t known = 0;
  if (weir_struct_passed(old)) {
    describe_struct(unit, old, given);
    return copy_struct(ir, old, given);
  }
  if (is_local_pointer(old))
    return advance(ir, parameter(unit, WEIR_LOCAL_MEMORY), given);
  if (kind_of(old) == LLVMIntegerTypeKind && index < 64 && unit->job->variant.ones >> index & 1) {
    weir_remark(unit, unit->kernel, "%s is taken to be 1", weir_name(old));
    return integer(LLVMTypeOf(old), 1);
  }
  if (kind_of(old) != LLVMPointerTypeKind)
    return find_known(unit, index, &known) ? integer(LLVMTypeOf(old), known) : given;
  if (unit->compact)
    weir_mark_object(given, WEIR_SMALL_OBJECT);
  return given;
}

static void take_arguments(struct weir_unit *unit, LLVMValueRef kernel) {
  uint64_t offset = 0;
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
    LLVMValueRef old = LLVMGetParam(kernel, i);
    LLVMReplaceAllUsesWith(old, take_argument(unit, old, i));
    weir_mark_number(parameter(unit, WEIR_ARGUMENTS + i), WEIR_OFFSET_MARK, offset);
    offset = weir_next_argument(old, offset);
  }
}

/* A function that stays a call gets the same leading parameters, and each caller hands on its own.
 */
static void convert_callees(struct weir_unit *unit, weir_values callees) {
  struct weir_ir *ir = unit->ir;
  weir_values converted = {0};
  foreach_item (old, callees) {
    LLVMValueRef function = add_parameters(unit, old, weir_name(old));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (weir_marked(old, WEIR_RECURSIVE_MARK))
      weir_mark(function, WEIR_RECURSIVE_MARK, "");
    for (LLVMValueRef each = LLVMGetFirstParam(old); each; each = LLVMGetNextParam(each)) {
      LLVMValueRef given = LLVMGetParam(function, WEIR_ARGUMENTS + weir_parameter_index(each));
      LLVMReplaceAllUsesWith(each, weir_struct_passed(each) ? copy_struct(ir, each, given) : given);
    }
    weir_push(ir->pool, converted, function);
  }
  foreach_item (old, callees) {
    LLVMValueRef function = converted.at[old_index];
    LLVMValueRef *arguments = weir_new(ir->pool, LLVMValueRef, LLVMCountParams(function));
    foreach_value (call, weir_users(ir, old)) {
      for (unsigned i = 0; i < LLVMCountParams(function); i++)
        arguments[i] = i < WEIR_ARGUMENTS ? LLVMGetParam(function_of(call), i)
                                          : operand(call, i - WEIR_ARGUMENTS);
      build_before(ir, call);
      weir_replace_with_name(ir, call, weir_call(ir, function, arguments));
    }
    LLVMDeleteFunction(old);
  }
}

static LLVMValueRef reserve_local(struct weir_unit *unit, uint64_t bytes, unsigned align) {
  struct weir_ir *ir = unit->ir;
  if (bytes >= LOCAL_ALIGNMENT && align < LOCAL_ALIGNMENT)
    align = LOCAL_ALIGNMENT;
  uint64_t offset = round_up(unit->code.local_bytes, align);
  unit->code.local_bytes = offset + bytes;
  build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
  return advance(ir, parameter(unit, WEIR_LOCAL_MEMORY), integer(ir->i64, (int64_t)offset));
}

static void place_local_variables(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global;
       global = LLVMGetNextGlobal(global)) {
    if (space_of(global) != WEIR_LOCAL_SPACE || !LLVMGetFirstUse(global))
      continue;
    weir_expand_constant_users(global, unit->kernel);
    LLVMValueRef address = reserve_local(unit, size_of(ir, LLVMGlobalGetValueType(global)),
                                         LLVMPreferredAlignmentOfGlobal(ir->layout, global));
    weir_set_name(address, weir_name(global));
    foreach_value (user, weir_users(ir, global))
      for (unsigned i = 0; LLVMIsAInstruction(user) && i < weir_operand_count(user); i++)
        if (operand(user, i) == global)
          LLVMSetOperand(user, i, address);
  }
  weir_values asked = weir_calls(ir, primitive_name(WEIR_ASK_EXCHANGE));
  const uint32_t *size = unit->local_size;
  uint64_t items = size[0] ? (uint64_t)size[0] * size[1] * size[2] : WEIR_MAX_GROUP_SIZE;
  LLVMValueRef exchange = asked.count ? reserve_local(unit, 8 * items + 64, 8) : NULL;
  foreach_item (call, asked)
    weir_replace(call, exchange);
}

static LLVMValueRef image_format(struct weir_unit *unit, LLVMValueRef descriptor) {
  uint32_t known = 0;
  for (unsigned i = 0; WEIR_ARGUMENTS + i < LLVMCountParams(unit->kernel); i++)
    if (descriptor == parameter(unit, WEIR_ARGUMENTS + i) && find_known(unit, i, &known))
      return integer(unit->ir->i32, known);
  return weir_load(unit->ir, unit->ir->i32, descriptor, 4);
}

static unsigned choose_sub_group_size(LLVMValueRef kernel, const struct weir_variant *variant) {
  LLVMValueRef size = weir_attached_value(kernel, "intel_reqd_sub_group_size", 0);
  if (size)
    return (unsigned)LLVMConstIntGetZExtValue(size);
  return variant->sub_group_size ? variant->sub_group_size : WEIR_DEFAULT_SUB_GROUP_SIZE;
}

void weir_lower_ids(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef kernel = unit->kernel;
  unit->sub_group_size = choose_sub_group_size(kernel, &unit->job->variant);
  weir_choose_geometry(unit);
  weir_values callees = {0};
  foreach_value (function, weir_bodies(ir, NULL))
    if (function != kernel)
      weir_push(ir->pool, callees, function);
  unit->kernel = add_parameters(unit, kernel, unit->name);
  describe_ranges(unit);
  take_arguments(unit, kernel);
  LLVMDeleteFunction(kernel);
  convert_callees(unit, callees);
  place_local_variables(unit);
  foreach_value (call, weir_calls(ir, primitive_name(WEIR_ASK_IMAGE_FORMAT))) {
    build_before(ir, call);
    weir_replace(call, image_format(unit, operand(call, 0)));
  }
  weir_answer_queries(unit);
}
