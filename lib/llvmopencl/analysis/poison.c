#include "llvmopencl/analysis/poison.h"

static bool follows_from_ids(const struct weir_shapes *shapes, LLVMValueRef value) {
  enum weir_shape_kind kind = weir_shape_of(shapes, value).kind;
  return kind == WEIR_LINEAR || kind == WEIR_IRREGULAR;
}

/* The value from which others' will be derived at this instruction, or NULL. Poison in any other
 * reaches only what its own work-item does, as it would without Weir. */
static LLVMValueRef shared_at(const struct weir_shapes *shapes, LLVMValueRef instruction) {
  /* The lanes' addresses are reckoned from lane 0's, which may be inactive. */
  if (weir_address(instruction))
    return shapes->bundle.lanes && (shapes->bundle.is_masked ||
                                    !is_full(shapes, node_of(shapes->flow, instruction)))
               ? weir_address(instruction)
               : NULL;
  struct weir_shape shape = weir_shape_of(shapes, instruction);
  if (shape.kind == WEIR_UNIFORM && weir_has_divergent_operand(shapes, instruction))
    return instruction;
  /* These are not poison in the other lanes just because they are in one. */
  bool absorbs = has_opcode(instruction, LLVMFreeze) || shape.step;
  return absorbs && follows_from_ids(shapes, instruction) ? instruction : NULL;
}

void weir_drop_shared_poison(struct weir_ir *ir, const struct weir_shapes *shapes) {
  weir_values shared = {0};
  foreach_item (assumption, shapes->assumptions)
    weir_push(ir->pool, shared, assumption);
  foreach_value (instruction, weir_instructions(ir, shapes->flow->function)) {
    LLVMValueRef value = shared_at(shapes, instruction);
    if (value && (value == instruction || follows_from_ids(shapes, value)))
      weir_push(ir->pool, shared, value);
  }
  struct weir_map seen = {0};
  foreach_item (value, shared) {
    if (!LLVMIsAInstruction(value) || weir_is_id_sum(value) || !weir_insert(ir->pool, &seen, value))
      continue;
    weir_drop_poison_flags(value);
    /* A uniform operand is poison in every work-item or in none. */
    foreach_operand (i, value)
      if (follows_from_ids(shapes, operand(value, i)))
        weir_push(ir->pool, shared, operand(value, i));
  }
}
