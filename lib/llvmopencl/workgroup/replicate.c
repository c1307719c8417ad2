/* Writes the function that the launch ABI calls: it unpacks the launch, lays out private memory,
 * and goes through its range of groups. */
#include "llvmopencl/verify/claims.h"
#include "llvmopencl/workgroup/workgroup.h"

#include <stddef.h>

enum {
  /* Keeps x within 32 bits. */
  MAX_MERGED_GROUPS = 1 << 16,
};

/* The parameters of weir_run_groups. */
enum {
  LAUNCH,
  LOCAL_MEMORY,
  PRIVATE_MEMORY,
  FIRST,
  END,
  PARAMETER_COUNT
};

struct writer {
  struct weir_group group;
  struct weir_unit *unit;
  struct weir_ir *ir;
  /* By dimension, as i64. */
  LLVMValueRef global_offset[3], global_size[3], num_groups[3];
};

static LLVMValueRef read_launch(struct writer *w, LLVMTypeRef type, size_t offset) {
  return weir_load(
      w->ir, type,
      weir_add_constant(w->ir, LLVMGetParam(w->group.function, LAUNCH), (int64_t)offset), 8);
}

static void provide(struct writer *w, unsigned index, LLVMValueRef value) {
  LLVMValueRef input = parameter(w->unit, index);
  if (kind_of(value) == LLVMIntegerTypeKind)
    value = resize(w->ir, value, LLVMTypeOf(input));
  else if (kind_of(value) == LLVMPointerTypeKind)
    value = LLVMBuildPointerCast(w->ir->builder, value, LLVMTypeOf(input), "");
  LLVMReplaceAllUsesWith(input, value);
}

/* The size along a dimension that every group has, or 0. */
static unsigned fixed_size(const struct weir_unit *unit, unsigned dimension) {
  bool any = unit->code.flags & WEIR_CODE_ANY_LOCAL_SIZE;
  return any ? 0 : unit->local_size[dimension];
}

static void unpack_sizes(struct writer *w) {
  LLVMTypeRef i64 = w->ir->i64;
  for (unsigned d = 0; d < 3; d++) {
    w->global_offset[d] = read_launch(w, i64, offsetof(struct weir_launch, global_offset[d]));
    w->global_size[d] = read_launch(w, i64, offsetof(struct weir_launch, global_size[d]));
    w->num_groups[d] = read_launch(w, i64, offsetof(struct weir_launch, num_groups[d]));
    w->group.enqueued_size[d] =
        fixed_size(w->unit, d) ? integer(i64, fixed_size(w->unit, d))
                               : read_launch(w, i64, offsetof(struct weir_launch, local_size[d]));
    provide(w, WEIR_GLOBAL_OFFSET + d, w->global_offset[d]);
    provide(w, WEIR_GLOBAL_SIZE + d, w->global_size[d]);
    provide(w, WEIR_NUM_GROUPS + d, w->num_groups[d]);
    provide(w, WEIR_ENQUEUED_SIZE + d, w->group.enqueued_size[d]);
  }
  provide(w, WEIR_WORK_DIM, read_launch(w, i64, offsetof(struct weir_launch, work_dim)));
  provide(w, WEIR_LAUNCH, LLVMGetParam(w->group.function, LAUNCH));
  provide(w, WEIR_LOCAL_MEMORY, LLVMGetParam(w->group.function, LOCAL_MEMORY));
  provide(w, WEIR_PRIVATE_MEMORY, LLVMGetParam(w->group.function, PRIVATE_MEMORY));
  if (w->unit->job->variant.flags & WEIR_VARIANT_ORDERED)
    w->group.item_order = read_launch(w, w->ir->pointer, offsetof(struct weir_launch, item_order));
}

static void unpack_arguments(struct writer *w) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef block = read_launch(w, ir->pointer, offsetof(struct weir_launch, arguments));
  for (unsigned index = WEIR_ARGUMENTS; index < LLVMCountParams(w->unit->kernel); index++) {
    LLVMValueRef input = parameter(w->unit, index);
    LLVMValueRef address =
        weir_add_constant(ir, block, (int64_t)weir_marked_number(input, WEIR_OFFSET_MARK));
    unsigned align = (unsigned)weir_marked_number(input, WEIR_COPY_ALIGNMENT_MARK);
    uint64_t bytes = weir_marked_number(input, WEIR_COPY_BYTES_MARK);
    LLVMValueRef value = NULL;
    if (align) {
      value = weir_new_variable(ir, LLVMArrayType2(ir->i8, bytes), "argument");
      LLVMSetAlignment(value, align);
      LLVMBuildMemCpy(ir->builder, value, align, address, 1, integer(ir->i64, (int64_t)bytes));
    } else {
      value = weir_load(ir, LLVMTypeOf(input), address, 1);
    }
    provide(w, index, value);
  }
}

static LLVMValueRef smaller(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  return weir_call_intrinsic(ir, "llvm.umin", ir->i64, (LLVMValueRef[]){first, second}, 2);
}

/* Describes the group at `id`, together with those after it along x if `count` is more than 1. */
static void enter_group(struct writer *w, const LLVMValueRef id[3], LLVMValueRef count) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef first_ids[3];
  LLVMValueRef sizes[3];
  for (unsigned axis = 0; axis < 3; axis++) {
    unsigned d = w->unit->geometry.dimension[axis];
    LLVMValueRef start = binary(ir, LLVMMul, id[d], w->group.enqueued_size[d]);
    LLVMValueRef size = w->group.enqueued_size[d];
    if (d == 0 && w->unit->geometry.merged)
      size = binary(ir, LLVMMul, size, count);
    if (!fixed_size(w->unit, d))
      size = smaller(ir, size, binary(ir, LLVMSub, w->global_size[d], start));
    w->group.size[axis] = resize(ir, size, ir->i32);
    provide(w, WEIR_LOCAL_SIZE + d, size);
    provide(w, WEIR_GROUP_ID + d, id[d]);
    sizes[d] = size;
    first_ids[d] = binary(ir, LLVMAdd, w->global_offset[d], start);
    provide(w, WEIR_FIRST_ID + d, first_ids[d]);
  }
  if (w->unit->verify)
    weir_note_group(w->unit, first_ids, sizes);
  if (w->unit->geometry.flattened) {
    w->group.size[WEIR_X] = product(ir, w->group.size);
    w->group.size[WEIR_Y] = w->group.size[WEIR_Z] = integer(ir->i32, 1);
  }
}

/* Takes over the kernel's flow between regions, and writes the loops that its calls stand for. */
static void run_regions(struct writer *w) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef kernel = w->unit->kernel;
  weir_values instructions = weir_instructions(ir, kernel);
  LLVMBasicBlockRef done = weir_new_block(ir, "next.group");
  LLVMBuildBr(ir->builder, LLVMGetEntryBasicBlock(kernel));
  for (LLVMBasicBlockRef block; (block = LLVMGetLastBasicBlock(kernel));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMInsertExistingBasicBlockAfterInsertBlock(ir->builder, block);
  }
  foreach_item (instruction, instructions) {
    if (LLVMIsACallInst(instruction) &&
        weir_marked(LLVMGetCalledValue(instruction), WEIR_REGION_MARK)) {
      weir_run_items(&w->group, instruction);
    } else if (LLVMIsAReturnInst(instruction)) {
      build_before(ir, instruction);
      LLVMBuildBr(ir->builder, done);
      LLVMInstructionEraseFromParent(instruction);
    }
  }
  build_in(ir, done);
}

static void run_groups(struct writer *w) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef first = LLVMGetParam(w->group.function, FIRST);
  LLVMValueRef row = binary(ir, LLVMUDiv, first, w->num_groups[0]);
  /* The group's id along x, y and z, and how many groups are left. */
  LLVMValueRef start[4] = {binary(ir, LLVMURem, first, w->num_groups[0])};
  start[1] = binary(ir, LLVMURem, row, w->num_groups[1]);
  start[2] = binary(ir, LLVMUDiv, row, w->num_groups[1]);
  start[3] = binary(ir, LLVMSub, LLVMGetParam(w->group.function, END), first);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
  LLVMBasicBlockRef done = weir_new_block(ir, "done");
  LLVMBasicBlockRef loop = weir_new_block(ir, "each.group");
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, start[3], ""), done, loop);
  build_in(ir, loop);
  LLVMValueRef now[4];
  for (unsigned i = 0; i < 4; i++) {
    now[i] = LLVMBuildPhi(ir->builder, ir->i64, i < 3 ? "group" : "groups.left");
    weir_add_incoming(now[i], start[i], before);
  }
  LLVMValueRef count = integer(ir->i64, 1);
  if (w->unit->geometry.merged)
    count = smaller(ir, smaller(ir, now[3], integer(ir->i64, MAX_MERGED_GROUPS)),
                    binary(ir, LLVMSub, w->num_groups[0], now[0]));
  enter_group(w, now, count);
  run_regions(w);

  LLVMValueRef carry = count;
  for (unsigned d = 0; d < 3; d++) {
    LLVMValueRef next = binary(ir, LLVMAdd, now[d], carry);
    LLVMValueRef wraps = compare(ir, LLVMIntEQ, next, w->num_groups[d]);
    weir_add_incoming(now[d], choose(ir, wraps, integer(ir->i64, 0), next),
                      LLVMGetInsertBlock(ir->builder));
    carry = resize(ir, wraps, ir->i64);
  }
  LLVMValueRef left = binary(ir, LLVMSub, now[3], count);
  weir_add_incoming(now[3], left, LLVMGetInsertBlock(ir->builder));
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, left, ""), done, loop);
  build_in(ir, done);
  LLVMBuildRetVoid(ir->builder);
}

static void add_text_attribute(struct writer *w, const char *name, const char *value) {
  LLVMAddTargetDependentFunctionAttr(w->group.function, name, value);
}

/* The function bears the kernel's name, for profilers and debuggers, with a suffix that no function
 * of the C library has. */
static void declare_function(struct writer *w) {
  struct weir_ir *ir = w->ir;
  const struct weir_target *target = w->unit->job->target;
  LLVMTypeRef types[] = {ir->pointer, ir->pointer, ir->pointer, ir->i64, ir->i64};
  static const char *const names[] = {"launch", "local_memory", "private_memory", "first", "end"};
  w->group.function = LLVMAddFunction(ir->module, weir_format(ir->pool, "%s.groups", w->unit->name),
                                      LLVMFunctionType(ir->none, types, PARAMETER_COUNT, false));
  LLVMSetLinkage(w->group.function, LLVMInternalLinkage);
  for (unsigned i = 0; i < PARAMETER_COUNT; i++)
    weir_set_name(LLVMGetParam(w->group.function, i), names[i]);
  for (unsigned i = LOCAL_MEMORY; i <= PRIVATE_MEMORY; i++)
    LLVMAddAttributeAtIndex(w->group.function, i + 1,
                            weir_attribute(ir, "align", WEIR_MEMORY_ALIGNMENT));
  weir_add_function_attribute(ir, w->group.function, "nounwind");
  const char *bits = weir_format(ir->pool, "%u", target->vector_bits);
  add_text_attribute(w, "target-cpu", target->cpu);
  add_text_attribute(w, "target-features", target->features);
  add_text_attribute(w, "prefer-vector-width", bits);
  add_text_attribute(w, "min-legal-vector-width", bits);
  add_text_attribute(w, "no-builtins", "");
  /* Otherwise LLVM spills wide vectors across cache lines. */
  if (target->vector_bits > 128) {
    add_text_attribute(w, "stackrealign", "");
    LLVMAddAttributeAtIndex(w->group.function, LLVMAttributeFunctionIndex,
                            weir_attribute(ir, "alignstack", target->vector_bits / 8));
  }
  if (LLVMGetSubprogram(w->unit->kernel)) {
    LLVMSetSubprogram(w->group.function, LLVMGetSubprogram(w->unit->kernel));
    LLVMGlobalClearMetadata(w->unit->kernel);
  }
}

void weir_define_code(struct weir_ir *ir, const char *symbol, const struct weir_code *code,
                      LLVMValueRef run) {
  LLVMValueRef fields[] = {
      integer(ir->i32, code->abi),
      integer(ir->i32, code->flags),
      integer(ir->i64, (int64_t)code->local_bytes),
      integer(ir->i64, (int64_t)code->private_fixed_bytes),
      integer(ir->i64, (int64_t)code->private_item_bytes),
      integer(ir->i64, (int64_t)code->items_at_once),
      run,
  };
  LLVMValueRef value =
      LLVMConstStructInContext(ir->context, fields, sizeof fields / sizeof(LLVMValueRef), false);
  LLVMValueRef descriptor = LLVMAddGlobal(ir->module, LLVMTypeOf(value), symbol);
  LLVMSetInitializer(descriptor, value);
  LLVMSetGlobalConstant(descriptor, true);
}

void weir_replicate(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  struct writer w = {.group = {.unit = unit, .ir = ir}, .unit = unit, .ir = ir};
  weir_values regions = weir_regions_of(unit);
  struct weir_plan first = weir_plan_of(regions.at[0]);
  if (unit->geometry.merged && !unit->geometry.dimension[WEIR_X])
    unit->code.items_at_once = (uint64_t)first.lanes * first.copies;
  declare_function(&w);
  w.group.private_memory = LLVMGetParam(w.group.function, PRIVATE_MEMORY);
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, w.group.function, "entry"));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  unpack_sizes(&w);
  unpack_arguments(&w);
  provide(&w, WEIR_CAPACITY, weir_lay_out_private_memory(&w.group));
  run_groups(&w);
  weir_define_code(ir, unit->job->symbol, &unit->code, weir_guard_stack(unit, w.group.function));
  LLVMDeleteFunction(unit->kernel);
  unit->kernel = w.group.function;
  foreach_item (region, regions) {
    LLVMSetLinkage(region, LLVMInternalLinkage);
    if (!LLVMGetFirstUse(region))
      LLVMDeleteFunction(region);
  }
}
