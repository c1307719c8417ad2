/* Writes the function that the launch ABI calls: it unpacks the launch, lays out private memory,
 * and goes through its range of groups. */
#include "llvmopencl/workgroup/workgroup.h"

#include <stddef.h>

enum {
  /* Up to this many bytes, saved values are on the stack, where they can become registers. */
  MAX_STACK_SLOT_BYTES = 2048,
  MAX_DISPATCHED_SLOTS = 32,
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
  LLVMValueRef function;
  /* By dimension, as i64. */
  LLVMValueRef global_offset[3], global_size[3], enqueued_size[3], num_groups[3];
};

static LLVMValueRef read_launch(struct writer *w, LLVMTypeRef type, size_t offset) {
  return weir_load(w->ir, type,
                   weir_add_constant(w->ir, LLVMGetParam(w->function, LAUNCH), (int64_t)offset), 8);
}

static void provide(struct writer *w, unsigned index, LLVMValueRef value) {
  LLVMValueRef input = parameter(w->unit, index);
  if (kind_of(value) == LLVMIntegerTypeKind)
    value = resize(w->ir, value, LLVMTypeOf(input));
  else if (kind_of(value) == LLVMPointerTypeKind)
    value = LLVMBuildPointerCast(w->ir->builder, value, LLVMTypeOf(input), "");
  weir_put(w->ir->pool, &w->group.values, input, value);
}

/* The size along a dimension that every group has, or 0. */
static unsigned fixed_size(const struct weir_unit *unit, unsigned dimension) {
  bool any = unit->code->flags & WEIR_CODE_ANY_LOCAL_SIZE;
  return any ? 0 : unit->job->variant.local_size[dimension];
}

static void unpack_sizes(struct writer *w) {
  LLVMTypeRef i64 = w->ir->i64;
  for (unsigned d = 0; d < 3; d++) {
    w->global_offset[d] = read_launch(w, i64, offsetof(struct weir_launch, global_offset[d]));
    w->global_size[d] = read_launch(w, i64, offsetof(struct weir_launch, global_size[d]));
    w->num_groups[d] = read_launch(w, i64, offsetof(struct weir_launch, num_groups[d]));
    w->enqueued_size[d] = fixed_size(w->unit, d)
                              ? integer(i64, fixed_size(w->unit, d))
                              : read_launch(w, i64, offsetof(struct weir_launch, local_size[d]));
    provide(w, WEIR_GLOBAL_OFFSET + d, w->global_offset[d]);
    provide(w, WEIR_GLOBAL_SIZE + d, w->global_size[d]);
    provide(w, WEIR_NUM_GROUPS + d, w->num_groups[d]);
    provide(w, WEIR_ENQUEUED_SIZE + d, w->enqueued_size[d]);
  }
  provide(w, WEIR_WORK_DIM, read_launch(w, i64, offsetof(struct weir_launch, work_dim)));
  provide(w, WEIR_LAUNCH, LLVMGetParam(w->function, LAUNCH));
  provide(w, WEIR_LOCAL_MEMORY, LLVMGetParam(w->function, LOCAL_MEMORY));
  provide(w, WEIR_PRIVATE_MEMORY, LLVMGetParam(w->function, PRIVATE_MEMORY));
  if (w->unit->job->variant.flags & WEIR_VARIANT_ORDERED)
    w->group.item_order = read_launch(w, w->ir->pointer, offsetof(struct weir_launch, item_order));
}

static void unpack_arguments(struct writer *w) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef block = read_launch(w, ir->pointer, offsetof(struct weir_launch, arguments));
  foreach_item (argument, w->unit->arguments) {
    LLVMValueRef address = weir_add_constant(ir, block, (int64_t)argument.offset);
    LLVMValueRef value = NULL;
    if (argument.struct_alignment) {
      value = weir_new_variable(ir, argument.type, "argument");
      LLVMSetAlignment(value, argument.struct_alignment);
      LLVMBuildMemCpy(ir->builder, value, argument.struct_alignment, address, 1,
                      integer(ir->i64, (int64_t)size_of(ir, argument.type)));
    } else {
      value = weir_load(ir, argument.type, address, 1);
    }
    provide(w, WEIR_ARGUMENTS + argument_index, value);
  }
}

/* An odd multiple of the rounding keeps a private array's rows in different cache sets. */
static LLVMValueRef array_capacity(struct writer *w) {
  struct weir_ir *ir = w->ir;
  if (w->group.reuses_items) {
    const struct weir_version *widest = main_version(w->group.plans[0]);
    return integer(ir->i64, widest->shapes ? widest->lanes * widest->copies : 1);
  }
  LLVMValueRef rounded = binary(
      ir, LLVMAnd, weir_add_constant(ir, product(w->ir, w->enqueued_size), WEIR_ITEM_ROUNDING - 1),
      integer(ir->i64, -WEIR_ITEM_ROUNDING));
  return binary(ir, LLVMOr, rounded, integer(ir->i64, WEIR_ITEM_ROUNDING));
}

/* The work-items that a slot on the stack must hold, or 0 if slots go in private memory. */
static uint64_t items_on_stack(struct writer *w) {
  int64_t items = 0;
  uint64_t bytes = 0;
  foreach_item (slot, w->unit->regions->slots)
    bytes += slot->per_item ? size_of(w->ir, slot->type) : 0;
  bool fits = weir_is_integer(product(w->ir, w->enqueued_size), &items) &&
              bytes * (uint64_t)items <= MAX_STACK_SLOT_BYTES;
  return fits && !w->unit->regions->waiting.count ? (uint64_t)items : 0;
}

static void place_slots(struct writer *w, LLVMValueRef capacity) {
  struct weir_ir *ir = w->ir;
  uint64_t on_stack = items_on_stack(w);
  unsigned uniform_slots = 0;
  foreach_item (slot, w->unit->regions->slots) {
    LLVMValueRef address = NULL;
    if (!slot->per_item) {
      address = weir_new_variable(ir, slot->type, slot->name);
      LLVMSetAlignment(address, LLVMGetAlignment(slot->address));
      weir_move_declarations(slot->address, address);
      uniform_slots++;
    } else if (on_stack && w->unit->method == WEIR_METHOD_REPLICATE &&
               on_stack <= WEIR_MAX_STRAIGHT_GROUP) {
      LLVMValueRef *variables = weir_new(ir->pool, LLVMValueRef, on_stack);
      for (unsigned item = 0; item < on_stack; item++)
        variables[item] =
            weir_new_variable(ir, slot->type, weir_format(ir->pool, "%s.wi%u", slot->name, item));
      weir_put(ir->pool, &w->group.variables, slot->address, (void *)variables);
      address = variables[0];
    } else if (on_stack) {
      /* A row's last vector may reach past its work-items. */
      address =
          weir_new_variable(ir, LLVMArrayType2(slot->type, on_stack + WEIR_MAX_LANES), slot->name);
      LLVMSetAlignment(address, 128);
    } else {
      uint64_t offset = reserve_private(w->unit, size_of(ir, slot->type),
                                        LLVMABIAlignmentOfType(ir->layout, slot->type));
      address = advance(ir, LLVMGetParam(w->function, PRIVATE_MEMORY),
                        weir_scale(ir, capacity, (int64_t)offset));
    }
    weir_put(ir->pool, &w->group.values, slot->address, address);
  }
  w->group.slots_in_memory =
      w->unit->regions->waiting.count && uniform_slots > MAX_DISPATCHED_SLOTS;
}

static void lay_out_private_memory(struct writer *w) {
  struct weir_code *code = w->unit->code;
  LLVMValueRef capacity = array_capacity(w);
  provide(w, WEIR_CAPACITY, capacity);
  place_slots(w, capacity);
  int64_t known = WEIR_ITEM_ROUNDING;
  if (!weir_is_integer(capacity, &known))
    code->private_item_bytes = w->unit->private_bytes;
  code->private_fixed_bytes = w->unit->private_bytes * (uint64_t)known;
}

static LLVMValueRef smaller(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  return weir_call_intrinsic(ir, "llvm.umin", ir->i64, (LLVMValueRef[]){first, second}, 2);
}

/* Describes the group at `id`, together with those after it along x if `count` is more than 1. */
static void enter_group(struct writer *w, const LLVMValueRef id[3], LLVMValueRef count) {
  struct weir_ir *ir = w->ir;
  for (unsigned axis = 0; axis < 3; axis++) {
    unsigned d = w->unit->geometry.dimension[axis];
    LLVMValueRef start = binary(ir, LLVMMul, id[d], w->enqueued_size[d]);
    LLVMValueRef size = w->enqueued_size[d];
    if (d == 0 && w->unit->geometry.merged)
      size = binary(ir, LLVMMul, size, count);
    if (!fixed_size(w->unit, d))
      size = smaller(ir, size, binary(ir, LLVMSub, w->global_size[d], start));
    w->group.size[axis] = resize(ir, size, ir->i32);
    provide(w, WEIR_LOCAL_SIZE + d, size);
    provide(w, WEIR_GROUP_ID + d, id[d]);
    provide(w, WEIR_FIRST_ID + d, binary(ir, LLVMAdd, w->global_offset[d], start));
  }
  if (w->unit->geometry.flattened) {
    w->group.size[WEIR_X] = product(ir, w->group.size);
    w->group.size[WEIR_Y] = w->group.size[WEIR_Z] = integer(ir->i32, 1);
  }
}

static void run_groups(struct writer *w) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef first = LLVMGetParam(w->function, FIRST);
  LLVMValueRef row = binary(ir, LLVMUDiv, first, w->num_groups[0]);
  /* The group's id along x, y and z, and how many groups are left. */
  LLVMValueRef start[4] = {binary(ir, LLVMURem, first, w->num_groups[0])};
  start[1] = binary(ir, LLVMURem, row, w->num_groups[1]);
  start[2] = binary(ir, LLVMUDiv, row, w->num_groups[1]);
  start[3] = binary(ir, LLVMSub, LLVMGetParam(w->function, END), first);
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
  weir_run_regions(&w->group);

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
  LLVMAddTargetDependentFunctionAttr(w->function, name, value);
}

/* The function bears the kernel's name, for profilers and debuggers, with a suffix that no function
 * of the C library has. */
static void declare_function(struct writer *w) {
  struct weir_ir *ir = w->ir;
  const struct weir_target *target = w->unit->job->target;
  LLVMTypeRef types[] = {ir->pointer, ir->pointer, ir->pointer, ir->i64, ir->i64};
  static const char *const names[] = {"launch", "local_memory", "private_memory", "first", "end"};
  w->function =
      LLVMAddFunction(ir->module, weir_format(ir->pool, "%s.groups", w->unit->job->kernel),
                      LLVMFunctionType(ir->none, types, PARAMETER_COUNT, false));
  LLVMSetLinkage(w->function, LLVMInternalLinkage);
  for (unsigned i = 0; i < PARAMETER_COUNT; i++)
    weir_set_name(LLVMGetParam(w->function, i), names[i]);
  for (unsigned i = LOCAL_MEMORY; i <= PRIVATE_MEMORY; i++)
    LLVMAddAttributeAtIndex(w->function, i + 1, weir_attribute(ir, "align", WEIR_MEMORY_ALIGNMENT));
  weir_add_function_attribute(ir, w->function, "nounwind");
  const char *bits = weir_format(ir->pool, "%u", target->vector_bits);
  add_text_attribute(w, "target-cpu", target->cpu);
  add_text_attribute(w, "target-features", target->features);
  add_text_attribute(w, "prefer-vector-width", bits);
  add_text_attribute(w, "min-legal-vector-width", bits);
  add_text_attribute(w, "no-builtins", "");
  if (LLVMGetSubprogram(w->unit->kernel)) {
    LLVMSetSubprogram(w->function, LLVMGetSubprogram(w->unit->kernel));
    LLVMGlobalClearMetadata(w->unit->kernel);
  }
}

static void define_descriptor(struct writer *w) {
  struct weir_ir *ir = w->ir;
  const struct weir_code *code = w->unit->code;
  LLVMValueRef fields[] = {
      integer(ir->i32, code->abi),
      integer(ir->i32, code->flags),
      integer(ir->i64, (int64_t)code->local_bytes),
      integer(ir->i64, (int64_t)code->private_fixed_bytes),
      integer(ir->i64, (int64_t)code->private_item_bytes),
      integer(ir->i64, (int64_t)code->items_at_once),
      w->function,
  };
  LLVMValueRef value =
      LLVMConstStructInContext(ir->context, fields, sizeof fields / sizeof(LLVMValueRef), false);
  LLVMValueRef descriptor = LLVMAddGlobal(ir->module, LLVMTypeOf(value), w->unit->job->symbol);
  LLVMSetInitializer(descriptor, value);
  LLVMSetGlobalConstant(descriptor, true);
}

void weir_define_code(struct weir_unit *unit, struct weir_plan **plans) {
  struct weir_ir *ir = unit->ir;
  struct writer w = {.group = {.unit = unit, .ir = ir, .plans = plans}, .unit = unit, .ir = ir};
  w.group.reuses_items = unit->regions->all.count == 1;
  if (unit->geometry.merged)
    unit->code->items_at_once = span_of(plans[0], main_version(plans[0]));
  declare_function(&w);
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, w.function, "entry"));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  unpack_sizes(&w);
  unpack_arguments(&w);
  lay_out_private_memory(&w);
  run_groups(&w);
  define_descriptor(&w);
}
