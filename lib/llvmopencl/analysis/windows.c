/* Guesses where the lanes of a gather lie, so that a few whole vectors from there may serve. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/induction.h"

enum {
  /* Beyond these, picking from a whole table takes as long as a gather. */
  MAX_PERMUTATIONS = 4,
  MAX_TABLE_BYTES = 512,
  MAX_DEPTH = 7,
};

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
        is_defined_in(shapes->flow, loop, term.index) &&
        !weir_steps_alike(ir, shapes, term.index, &induction))
      return false;
  return true;
}

/* A few records of a table fit a window, but no two rows of a matrix. */
static bool has_short_steps(struct weir_ir *ir, const struct weir_shapes *shapes,
                            LLVMValueRef pointer) {
  struct weir_offset offset = weir_expand_offset(ir, pointer);
  foreach_item (term, offset.terms)
    if (weir_shape_of(shapes, term.index).kind != WEIR_UNIFORM &&
        (term.scale <= 0 || term.scale > WEIR_GUESSED_BYTES / 8 || has_opcode(term.index, LLVMMul)))
      return false;
  return true;
}

/* The most that an index can be, if its type or a mask tells; else 0. */
static uint64_t largest_index(LLVMValueRef index) {
  int64_t mask = 0;
  if (has_opcode(index, LLVMAnd) && weir_is_integer(operand(index, 1), &mask) && mask > 0)
    return (uint64_t)mask;
  if (has_opcode(index, LLVMLShr) && weir_is_integer(operand(index, 1), &mask) &&
      mask + 8 >= width_of(index))
    return UINT8_MAX;
  return has_opcode(index, LLVMZExt) && width_of(operand(index, 0)) == 8 ? UINT8_MAX : 0;
}

/* The bytes that hold all that a lookup can reach, or 0 if they are many or not known. */
static uint64_t table_bytes(struct weir_ir *ir, const struct weir_shapes *shapes,
                            LLVMValueRef pointer, unsigned size) {
  LLVMValueRef base = weir_base_of(pointer);
  struct weir_offset offset = weir_expand_offset(ir, pointer);
  if (LLVMIsAGlobalVariable(base)) {
    /* No test at run time finds an element that straddles two words. */
    uint64_t whole = LLVMIsDeclaration(base) ? 0 : size_of(ir, LLVMGlobalGetValueType(base));
    bool is_aligned = whole % 4 == 0 && offset.constant % size == 0;
    foreach_item (term, offset.terms)
      is_aligned &= term.scale % size == 0;
    return is_aligned ? whole : 0;
  }
  uint64_t bytes = size;
  foreach_item (term, offset.terms) {
    if (weir_shape_of(shapes, term.index).kind == WEIR_UNIFORM)
      continue;
    uint64_t largest = largest_index(term.index);
    if (!largest || largest > MAX_TABLE_BYTES || term.scale < 1 || term.scale > MAX_TABLE_BYTES)
      return 0;
    bytes += largest * (uint64_t)term.scale;
  }
  return weir_is_unsized(base) ? bytes : 0;
}

/* Whether the lanes' part of an address comes from a float. */
static bool is_coordinate(const struct weir_shapes *shapes, LLVMValueRef value, unsigned depth) {
  if (!depth || weir_shape_of(shapes, value).kind <= WEIR_LINEAR || !LLVMIsAInstruction(value))
    return false;
  if (has_opcode(value, LLVMFPToSI) || has_opcode(value, LLVMFPToUI) ||
      weir_calls_family(value, "llvm.fpto"))
    return true;
  foreach_operand (i, value)
    if (is_coordinate(shapes, operand(value, i), depth - 1))
      return true;
  return false;
}

static enum weir_window guess_window(struct weir_ir *ir, const struct weir_shapes *shapes,
                                     LLVMValueRef load, const struct weir_access *access) {
  LLVMValueRef pointer = weir_address(load);
  bool varies = weir_shape_of(shapes, pointer).kind == WEIR_VARYING;
  if (access->kind == WEIR_TESTED && (access->size == 4 || !varies))
    return weir_keeps_distances(ir, shapes, load)      ? WEIR_FROM_LEAST_LANE
           : is_coordinate(shapes, pointer, MAX_DEPTH) ? WEIR_FROM_LESSER_END
                                                       : WEIR_FROM_FIRST_LANE;
  bool is_table = space_of(pointer) == WEIR_CONSTANT_SPACE || space_of(pointer) == WEIR_LOCAL_SPACE;
  return access->kind == WEIR_GATHERED && is_table && varies && has_short_steps(ir, shapes, pointer)
             ? WEIR_FROM_START
             : WEIR_NO_WINDOW;
}

void weir_choose_window(struct weir_ir *ir, const struct weir_shapes *shapes, LLVMValueRef load,
                        struct weir_access *access) {
  if (!LLVMIsALoadInst(load) || access->components > 1 || access->size > 4 ||
      (access->kind != WEIR_TESTED && access->kind != WEIR_GATHERED))
    return;
  uint64_t bytes = table_bytes(ir, shapes, weir_address(load), access->size);
  if (bytes && bytes <= MAX_TABLE_BYTES) {
    access->window = WEIR_WHOLE_TABLE;
    access->table_bytes = (unsigned)bytes;
  } else if (weir_is_unsized(weir_base_of(weir_address(load))) &&
             (!bytes || access->kind == WEIR_TESTED)) {
    access->window = guess_window(ir, shapes, load, access);
  }
}

unsigned weir_window_bytes(const struct weir_target *target, const struct weir_access *access,
                           unsigned lanes) {
  unsigned register_bytes = target->vector_bits / 8;
  if (!access->window || !target->word_permutation || lanes < 4 || 4 * lanes > register_bytes)
    return 0;
  if (access->window == WEIR_FROM_START)
    return WEIR_GUESSED_BYTES;
  if (access->window == WEIR_WHOLE_TABLE) {
    unsigned bytes = register_bytes;
    while (bytes < access->table_bytes)
      bytes *= 2;
    return bytes <= (target->pair_permutation ? 2 : 1) * MAX_PERMUTATIONS * register_bytes ? bytes
                                                                                           : 0;
  }
  bool is_short = 2 * lanes * access->size <= register_bytes || !target->pair_permutation;
  return is_short ? register_bytes : 2 * register_bytes;
}
