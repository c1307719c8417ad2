/* Loop fission for a tile of sums that is larger than the registers:
 *
 *   for (k ...) { s0 += a * b0; ... s63 += a * b63; }
 *     =>   for (k ...) { s0 += a * b0; ... s21 += a * b21; }   for (k ...) { s22 += ... }   ...
 *
 * A GPU has hundreds of registers for each work-item. Here every sum that does not fit would be
 * loaded and stored on each trip. The loop must write no memory, so running it again is harmless.
 */
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/plan/prices.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  MAX_BODY_SIZE = 2000,
  /* Of the registers, for operands and constants. */
  SPARE_REGISTERS = 3,
};

/* How much longer all the parts may be than the body, through what each computes again. */
static const double MAX_GROWTH = 1.6;

struct fission {
  struct weir_unit *unit;
  const struct weir_shapes *shapes;
  const struct weir_loop *loop;
  LLVMBasicBlockRef body, exit;
  /* The exit's phis that take a varying value from the loop. */
  weir_values results;
  unsigned parts;
};

struct slice {
  struct weir_map members;
  unsigned size, registers;
};

static void add_to_slice(const struct fission *f, struct slice *slice, LLVMValueRef root) {
  weir_values reached = {0};
  weir_push(f->unit->ir->pool, reached, root);
  foreach_item (value, reached) {
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != f->body ||
        !weir_insert(f->unit->ir->pool, &slice->members, value))
      continue;
    /* Addresses and counters cost next to nothing. */
    bool is_varying = weir_shape_of(f->shapes, value).kind == WEIR_VARYING;
    slice->size += LLVMIsALoadInst(value) || (is_varying && !LLVMIsAPHINode(value));
    if (is_varying && LLVMIsAPHINode(value))
      slice->registers += weir_registers_for(f->unit, value, f->shapes->bundle.lanes);
    foreach_operand (i, value)
      weir_push(f->unit->ir->pool, reached, operand(value, i));
  }
}

static weir_values part_of(const struct fission *f, unsigned part, unsigned parts) {
  unsigned first = f->results.count * part / parts;
  return (weir_values){f->results.at + first, f->results.count * (part + 1) / parts - first, 0};
}

static struct slice slice_of(const struct fission *f, weir_values results) {
  struct slice slice = {0};
  add_to_slice(f, &slice, LLVMGetBasicBlockTerminator(f->body));
  foreach_item (result, results)
    add_to_slice(f, &slice, operand(result, 0));
  return slice;
}

/* Takes a loop of one block, which only reads and computes. */
static bool describe(struct fission *f) {
  const struct weir_node *header = f->loop->header;
  if (latch_of(f->loop) != header || header->successor_count != 2 ||
      f->loop->continue_node->index != header->index + 1)
    return false;
  const struct weir_node *exit =
      header->successors[header->successors[0] == f->loop->continue_node];
  unsigned size = 0;
  f->body = header->block;
  f->exit = exit->block;
  foreach_instruction (instruction, f->body) {
    bool only_reads = LLVMIsALoadInst(instruction) && weir_is_simple_access(instruction);
    if (++size > MAX_BODY_SIZE || !(only_reads || weir_is_pure(instruction) ||
                                    LLVMIsAPHINode(instruction) || LLVMIsABranchInst(instruction)))
      return false;
  }
  if (!f->exit || exit->predecessors.count != 1)
    return false;
  /* In the order of the body, where the sums that share operands are neighbours. */
  foreach_instruction (instruction, f->body)
    foreach_value (user, weir_users(f->unit->ir, instruction))
      if (LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) == f->exit &&
          weir_shape_of(f->shapes, instruction).kind == WEIR_VARYING)
        weir_push(f->unit->ir->pool, f->results, user);
  return true;
}

/* Returns 1 if the loop is better left whole. */
static unsigned count_parts(const struct fission *f) {
  unsigned room = f->unit->job->target->vector_registers - SPARE_REGISTERS;
  struct slice whole = slice_of(f, f->results);
  unsigned parts = (whole.registers + room - 1) / room;
  if (parts < 2 || parts > f->results.count)
    return 1;
  unsigned size = 0;
  for (unsigned part = 0; part < parts; part++) {
    struct slice slice = slice_of(f, part_of(f, part, parts));
    if (slice.registers > room)
      return 1;
    size += slice.size;
  }
  return size <= MAX_GROWTH * whole.size ? parts : 1;
}

/* Puts a copy of the loop between `before` and the loop, for those results. Returns the block that
 * follows it. What a loop is no longer needed for is left as dead code. */
static LLVMBasicBlockRef split_off(const struct fission *f, LLVMBasicBlockRef before,
                                   weir_values results) {
  struct weir_ir *ir = f->unit->ir;
  build_in(ir, before);
  LLVMBasicBlockRef after = weir_new_block(ir, "part.done");
  LLVMBasicBlockRef part = weir_new_block(ir, "part");
  struct weir_map copies = {0};
  weir_put(ir->pool, &copies, LLVMBasicBlockAsValue(f->body), LLVMBasicBlockAsValue(part));
  weir_put(ir->pool, &copies, LLVMBasicBlockAsValue(f->exit), LLVMBasicBlockAsValue(after));
  build_in(ir, part);
  foreach_instruction (instruction, f->body)
    weir_put(ir->pool, &copies, instruction, weir_clone(ir, instruction));
  foreach_instruction (copy, part)
    foreach_operand (i, copy)
      if (weir_get(&copies, operand(copy, i)))
        LLVMSetOperand(copy, i, weir_get(&copies, operand(copy, i)));
  weir_replace_incoming_block(part, f->body, part);
  weir_replace_incoming_block(f->body, before, after);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, part);
  build_in(ir, after);
  foreach_item (result, results) {
    LLVMValueRef own = LLVMBuildPhi(ir->builder, LLVMTypeOf(result), weir_name(result));
    weir_add_incoming(own, weir_get(&copies, operand(result, 0)), part);
    LLVMReplaceAllUsesWith(result, own);
  }
  LLVMBuildBr(ir->builder, f->body);
  return after;
}

static void split_in(struct weir_unit *unit, const struct weir_shapes *shapes) {
  WEIR_LIST(struct fission) chosen = {0};
  foreach_item (loop, shapes->flow->loops) {
    struct fission f = {.unit = unit, .shapes = shapes, .loop = loop};
    f.parts = describe(&f) ? count_parts(&f) : 1;
    if (f.parts > 1)
      weir_push(unit->ir->pool, chosen, f);
  }
  foreach_item (f, chosen) {
    weir_remark(unit, LLVMGetBasicBlockTerminator(f.body),
                "split into %u loops, so that their sums stay in registers", f.parts);
    LLVMBasicBlockRef before = preheader_of(f.loop)->block;
    for (unsigned part = 0; part + 1 < f.parts; part++)
      before = split_off(&f, before, part_of(&f, part, f.parts));
  }
  if (chosen.count)
    weir_optimise(unit, shapes->flow->function, "adce");
}

void weir_split_loops(struct weir_unit *unit) {
  foreach_value (region, weir_regions_of(unit)) {
    const struct weir_shapes *shapes = unit->optimise ? weir_likely_shapes(unit, region) : NULL;
    if (shapes)
      split_in(unit, shapes);
  }
}
