/* Copies the front of a distributed loop into a function of its own. */
#include "llvmopencl/vectorise/distribution.h"

struct outliner {
  const struct weir_distribution *d;
  struct weir_ir *ir;
  struct weir_front front;
  /* Addresses from before the loop. They are made again, so that their objects stay known. */
  weir_values addresses;
  struct weir_map copies;
};

static LLVMValueRef copy_of(const struct weir_map *copies, LLVMValueRef value) {
  LLVMValueRef copy = copies ? weir_get(copies, value) : NULL;
  return copy ? copy : value;
}

LLVMValueRef weir_count_on(struct weir_ir *ir, const struct weir_counter *counter,
                           const struct weir_map *inputs, LLVMValueRef value, LLVMValueRef trips) {
  LLVMValueRef step = integer(LLVMTypeOf(value), 0);
  foreach_item (update, counter->induction.updates)
    step = binary(ir, LLVMGetInstructionOpcode(update.instruction), step,
                  copy_of(inputs, update.amount));
  if (is_vector(LLVMTypeOf(trips))) {
    value = weir_broadcast(ir, value, components_of(LLVMTypeOf(trips)));
    step = weir_broadcast(ir, step, components_of(LLVMTypeOf(trips)));
  }
  return binary(ir, LLVMAdd, value,
                binary(ir, LLVMMul, resize(ir, trips, LLVMTypeOf(value)), step));
}

static LLVMTypeRef kept_type(struct weir_ir *ir, LLVMValueRef result) {
  return width_of(result) == 1 ? ir->i8 : component_type(LLVMTypeOf(result));
}

static unsigned first_strip_of(const struct weir_distribution *d, unsigned index) {
  unsigned strip = 1;
  for (unsigned i = 0; i < index; i++)
    strip += components_of(LLVMTypeOf(d->results.at[i]));
  return strip;
}

static LLVMValueRef place_in(struct weir_ir *ir, LLVMValueRef memory, unsigned strip,
                             LLVMTypeRef type, LLVMValueRef trip) {
  trip = resize(ir, trip, ir->i64);
  return LLVMBuildGEP2(ir->builder, type,
                       weir_add_constant(ir, memory, (int64_t)strip * WEIR_STRIP_BYTES), &trip, 1,
                       "");
}

LLVMValueRef weir_read_result(const struct weir_distribution *d, unsigned index,
                              LLVMValueRef memory, LLVMValueRef trip) {
  struct weir_ir *ir = d->unit->ir;
  LLVMTypeRef type = LLVMTypeOf(d->results.at[index]);
  LLVMTypeRef kept = kept_type(ir, d->results.at[index]);
  LLVMValueRef all = LLVMGetPoison(type);
  for (unsigned i = 0; i < components_of(type); i++) {
    LLVMValueRef part =
        weir_load(ir, kept, place_in(ir, memory, first_strip_of(d, index) + i, kept, trip), 1);
    if (!is_vector(type))
      return type == ir->i1 ? resize(ir, part, type) : part;
    all = LLVMBuildInsertElement(ir->builder, all, part, integer(ir->i32, i), "");
  }
  return all;
}

static void keep(struct outliner *o, LLVMValueRef value, unsigned strip) {
  struct weir_ir *ir = o->ir;
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeRef kept = kept_type(ir, value);
  for (unsigned i = 0; i < components_of(type); i++) {
    LLVMValueRef part = type == ir->i1 ? resize(ir, value, kept) : value;
    if (is_vector(type))
      part = LLVMBuildExtractElement(ir->builder, value, integer(ir->i32, i), "");
    weir_store(ir, part,
               place_in(ir, LLVMGetLastParam(o->front.function), strip + i, kept,
                        LLVMGetParam(o->front.function, WEIR_X)),
               1);
  }
}

static void add_input(struct outliner *o, LLVMValueRef value) {
  bool comes_in = LLVMIsAArgument(value) ||
                  (LLVMIsAInstruction(value) && !is_defined_in(o->d->flow, o->d->loop, value));
  if (!comes_in || !weir_insert(o->ir->pool, &o->copies, value))
    return;
  if (!LLVMIsAInstruction(value) || !weir_pointer_before(value)) {
    weir_push(o->ir->pool, o->front.inputs, value);
    return;
  }
  foreach_operand (i, value)
    add_input(o, operand(value, i));
  weir_push(o->ir->pool, o->addresses, value);
}

static bool is_copied(const struct weir_distribution *d, LLVMValueRef instruction) {
  const struct weir_node *node = node_of(d->flow, instruction);
  if (LLVMIsABranchInst(instruction))
    return node != d->last;
  return weir_get(&d->front, instruction) && !(is_header(node) && LLVMIsAPHINode(instruction));
}

static void find_inputs(struct outliner *o) {
  const struct weir_distribution *d = o->d;
  foreach_item (counter, d->counters) {
    weir_push(o->ir->pool, o->front.inputs, counter.phi);
    foreach_item (update, counter.induction.updates)
      add_input(o, update.amount);
  }
  foreach_block_in (node, d->flow, d->loop)
    foreach_instruction (instruction, node->block)
      if (node->index <= d->last->index && is_copied(d, instruction))
        foreach_operand (i, instruction)
          add_input(o, operand(instruction, i));
}

static void declare(struct outliner *o) {
  struct weir_ir *ir = o->ir;
  weir_values parameters = {0};
  for (unsigned id = 0; id < WEIR_ID_COUNT; id++)
    weir_push(ir->pool, parameters, LLVMGetParam(o->d->flow->function, id));
  foreach_item (input, o->front.inputs)
    weir_push(ir->pool, parameters, input);
  weir_push(ir->pool, parameters, LLVMConstNull(ir->pointer));
  LLVMValueRef function = o->front.function = weir_new_function(
      ir, weir_format(ir->pool, "%s.front", weir_name(o->d->flow->function)), ir->none, parameters);
  foreach_item (input, o->front.inputs) {
    LLVMValueRef own = LLVMGetParam(function, WEIR_ID_COUNT + input_index);
    weir_put(ir->pool, &o->copies, input, own);
    if (LLVMIsAArgument(input) && kind_of(input) == LLVMPointerTypeKind)
      weir_copy_marks(own, input);
  }
  weir_mark_object(LLVMGetLastParam(function), WEIR_SMALL_OBJECT);
  weir_mark(LLVMGetLastParam(function), WEIR_STRIP_MARK, "");
}

static void copy_instruction(struct outliner *o, LLVMValueRef instruction) {
  LLVMValueRef copy = NULL;
  if (LLVMIsAPHINode(instruction)) {
    copy = LLVMBuildPhi(o->ir->builder, LLVMTypeOf(instruction), weir_name(instruction));
    foreach_operand (i, instruction) {
      LLVMValueRef from = LLVMBasicBlockAsValue(LLVMGetIncomingBlock(instruction, i));
      weir_add_incoming(copy, copy_of(&o->copies, operand(instruction, i)),
                        LLVMValueAsBasicBlock(copy_of(&o->copies, from)));
    }
  } else {
    copy = weir_clone(o->ir, instruction);
    foreach_operand (i, copy)
      LLVMSetOperand(copy, i, copy_of(&o->copies, operand(copy, i)));
  }
  weir_put(o->ir->pool, &o->copies, instruction, copy);
}

static void copy_node(struct outliner *o, const struct weir_node *node, LLVMBasicBlockRef done) {
  const struct weir_distribution *d = o->d;
  struct weir_ir *ir = o->ir;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
  build_in(ir, LLVMValueAsBasicBlock(copy_of(&o->copies, LLVMBasicBlockAsValue(node->block))));
  foreach_instruction (instruction, node->block)
    if (instruction != branch && is_copied(d, instruction))
      copy_instruction(o, instruction);
  foreach_item (result, d->results)
    if (LLVMGetInstructionParent(result) == node->block)
      keep(o, copy_of(&o->copies, result), first_strip_of(d, result_index));
  if (d->is_guarded && node == d->loop->header)
    keep(o, copy_of(&o->copies, LLVMGetCondition(branch)), 0);
  if (node == d->last)
    LLVMBuildBr(ir->builder, done);
  else
    copy_instruction(o, branch);
}

struct weir_front weir_outline_front(const struct weir_distribution *d) {
  struct weir_ir *ir = d->unit->ir;
  struct outliner o = {.d = d, .ir = ir};
  o.front.bytes = (uint64_t)first_strip_of(d, d->results.count) * WEIR_STRIP_BYTES;
  find_inputs(&o);
  declare(&o);
  LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(ir->context, o.front.function, "start");
  LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(ir->context, o.front.function, "done");
  foreach_block_in (node, d->flow, d->loop) {
    LLVMBasicBlockRef copy = done;
    if (node->index <= d->last->index)
      copy = node == d->loop->header ? start : LLVMInsertBasicBlockInContext(ir->context, done, "");
    weir_put(ir->pool, &o.copies, LLVMBasicBlockAsValue(node->block), LLVMBasicBlockAsValue(copy));
  }
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  build_in(ir, start);
  foreach_item (address, o.addresses)
    copy_instruction(&o, address);
  for (unsigned i = 0; i < d->counters.count; i++) {
    LLVMValueRef phi = d->counters.at[i].phi;
    weir_put(ir->pool, &o.copies, phi,
             weir_count_on(ir, &d->counters.at[i], &o.copies, copy_of(&o.copies, phi),
                           LLVMGetParam(o.front.function, WEIR_X)));
  }
  foreach_block_in (node, d->flow, d->loop)
    if (node->index <= d->last->index)
      copy_node(&o, node, done);
  build_in(ir, done);
  LLVMBuildRetVoid(ir->builder);
  return o.front;
}
