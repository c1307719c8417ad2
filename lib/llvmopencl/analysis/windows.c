/* Guesses where the lanes of a gather lie, so that a few whole vectors from there may serve. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/induction.h"

static bool is_defined_in(const struct weir_shapes *shapes, const struct weir_loop *loop,
                          LLVMValueRef value) {
  return LLVMIsAInstruction(value) && loop_holds(loop, node_of(shapes->flow, value));
}

bool weir_steps_alike(struct weir_ir *ir, const struct weir_shapes *shapes, LLVMValueRef phi,
                      struct weir_induction *induction) {
  if (!weir_find_induction(ir, shapes->flow, phi, induction) || !weir_is_additive(induction))
    return false;
  foreach_item (update, induction->updates)
    if (!is_uniform(shapes, update.amount))
      return false;
  return true;
}

bool weir_keeps_distances(struct weir_ir *ir, const struct weir_shapes *shapes,
                          LLVMValueRef access) {
  const struct weir_loop *loop = node_of(shapes->flow, access)->loop;
  if (!loop)
    return false;
  struct weir_offset offset = weir_expand_offset(ir, weir_address(access));
  struct weir_induction induction;
  foreach_item (term, offset.terms)
    if (weir_shape_of(shapes, term.index).kind != WEIR_UNIFORM &&
        is_defined_in(shapes, loop, term.index) &&
        !weir_steps_alike(ir, shapes, term.index, &induction))
      return false;
  return true;
}

/* LLVM knows the size of a variable or a struct argument, and a window may exceed it. */
static bool is_unsized(LLVMValueRef base) {
  return weir_object_kind(base) == WEIR_OWNED_OBJECT ||
         (LLVMIsAArgument(base) && space_of(base) != WEIR_PRIVATE_SPACE &&
          weir_object_kind(base) == WEIR_SMALL_OBJECT);
}

/* A few records of a table fit a window, but no two rows of a matrix. */
static bool has_short_steps(struct weir_ir *ir, const struct weir_shapes *shapes,
                            LLVMValueRef pointer) {
  struct weir_offset offset = weir_expand_offset(ir, pointer);
  foreach_item (term, offset.terms)
    if (weir_shape_of(shapes, term.index).kind != WEIR_UNIFORM &&
        (term.scale <= 0 || term.scale > WEIR_MAX_WINDOW_BYTES / 8 ||
         has_opcode(term.index, LLVMMul)))
      return false;
  return true;
}

enum weir_window weir_choose_window(struct weir_ir *ir, const struct weir_shapes *shapes,
                                    LLVMValueRef load, const struct weir_access *access) {
  LLVMValueRef pointer = weir_address(load);
  if (!LLVMIsALoadInst(load) || access->components > 1 || access->size > 4 ||
      !is_unsized(weir_base_of(pointer)))
    return WEIR_NO_WINDOW;
  if (access->kind == WEIR_TESTED &&
      (access->size == 4 || weir_shape_of(shapes, pointer).kind != WEIR_VARYING))
    return weir_keeps_distances(ir, shapes, load) ? WEIR_FROM_LEAST_LANE : WEIR_FROM_FIRST_LANE;
  bool is_table = space_of(pointer) == WEIR_CONSTANT_SPACE || space_of(pointer) == WEIR_LOCAL_SPACE;
  return access->kind == WEIR_GATHERED && is_table &&
                 weir_shape_of(shapes, pointer).kind == WEIR_VARYING &&
                 has_short_steps(ir, shapes, pointer)
             ? WEIR_FROM_START
             : WEIR_NO_WINDOW;
}

unsigned weir_window_bytes(const struct weir_target *target, const struct weir_access *access,
                           unsigned lanes) {
  unsigned register_bytes = target->vector_bits / 8;
  if (!access->window || !target->word_permutation || lanes < 4 || 4 * lanes > register_bytes)
    return 0;
  if (access->window == WEIR_FROM_START)
    return WEIR_MAX_WINDOW_BYTES;
  bool is_short = 2 * lanes * access->size <= register_bytes || !target->pair_permutation;
  return is_short ? register_bytes : 2 * register_bytes;
}
