/* Decides whether a kernel's vectors are better left whole.
 *
 * Split, each component has a register of lanes: swizzles and scalar work are free, but every load
 * and store is a transposition. Whole, a register holds a few work-items' vectors end to end: loads
 * and stores are free, but each swizzle is a shuffle, and scalar work has fewer lanes. */
#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

/* The operations that a call of the math library counts as. */
enum {
  MATH_CALL = 25
};

/* With more of a kernel's work in full registers, lanes would gain little and bring many spills. */
static const double FILLED_PER_OTHER = 2;

/* In operations for one register's worth of lanes. */
struct costs {
  double transposing;
  double narrow_work; /* is done once for each component of the widest vector, if they are whole */
  /* For one work-item alone: operations on whole registers, and all others. */
  double filled, unfilled;
  unsigned widest;
  bool any_varies;
};

static void add_alone(const struct weir_unit *unit, struct costs *costs, LLVMValueRef instruction,
                      double runs) {
  LLVMValueRef value = LLVMIsAStoreInst(instruction) || LLVMIsACmpInst(instruction)
                           ? operand(instruction, 0)
                           : instruction;
  if (LLVMIsAPHINode(instruction) || weir_pointer_before(instruction) ||
      kind_of(value) == LLVMVoidTypeKind)
    return;
  double registers =
      kind_of(value) == LLVMVectorTypeKind && !LLVMIsAInsertElementInst(instruction)
          ? 8.0 * (double)size_of(unit->ir, LLVMTypeOf(value)) / unit->job->target->vector_bits
          : 0;
  runs *= calls(instruction, WEIR_MATH) ? MATH_CALL : 1;
  if (registers >= 1)
    costs->filled += runs * registers;
  else
    costs->unfilled += runs;
}

static void add_instruction(struct costs *costs, const struct weir_shapes *shapes,
                            LLVMValueRef instruction, double runs) {
  LLVMValueRef subject = weir_address(instruction) ? weir_address(instruction) : instruction;
  enum weir_shape_kind kind = weir_shape_of(shapes, subject).kind;
  costs->any_varies |=
      kind_of(instruction) == LLVMVectorTypeKind && !is_uniform(shapes, instruction);
  if (kind <= WEIR_UNIFORM || LLVMIsAPHINode(instruction))
    return;
  unsigned count = components_of(weir_is_plain_access(instruction) ? weir_accessed_type(instruction)
                                                                   : LLVMTypeOf(instruction));
  if (weir_address(instruction) && count > 1) {
    costs->transposing += runs * count * count / 2;
    costs->widest = count > costs->widest ? count : costs->widest;
  } else if (calls(instruction, WEIR_MATH)) {
    costs->narrow_work += runs * MATH_CALL;
  } else if (LLVMIsAInsertElementInst(instruction) || LLVMIsAShuffleVectorInst(instruction) ||
             (count == 1 && (kind != WEIR_LINEAR || weir_address(instruction)))) {
    costs->narrow_work += runs;
  }
}

bool weir_has_serial_vectors(struct weir_ir *ir, LLVMValueRef function) {
  foreach_value (instruction, weir_instructions(ir, function))
    if (weir_is_serial_on_vectors(instruction))
      return true;
  return weir_obstacle_to_widening(function);
}

bool weir_vectors_are_better_whole(struct weir_unit *unit) {
  if (!unit->optimise || !unit->sub_group_size || weir_has_serial_vectors(unit->ir, unit->kernel))
    return false;
  struct weir_bundle bundle = {.lanes = native_lanes(unit), .copies = 1, .versioned = true};
  while (unit->geometry.size[bundle.axis] == 1)
    bundle.axis++;
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, unit->kernel);
  const struct weir_shapes *shapes = weir_analyse_shapes(unit->ir, flow, bundle);
  struct costs costs = {.widest = 1};
  foreach_item (node, flow->nodes) {
    double runs = 1;
    for (const struct weir_loop *loop = node->loop; loop; loop = loop->parent)
      runs *= WEIR_LIKELY_TRIPS;
    if (!node->block)
      continue;
    foreach_instruction (instruction, node->block) {
      add_instruction(&costs, shapes, instruction, runs);
      if (weir_has_divergent_operand(shapes, instruction))
        add_alone(unit, &costs, instruction, runs);
    }
  }
  if (costs.filled > FILLED_PER_OTHER * costs.unfilled) {
    weir_remark(unit, unit->kernel,
                "its vectors stay whole, since they fill registers as they are");
    return true;
  }
  bool is_streamed = costs.narrow_work * costs.widest < costs.transposing;
  if (is_streamed)
    weir_remark(unit, unit->kernel,
                "its vectors stay whole, since it mostly loads and stores them");
  return is_streamed || (!costs.any_varies && !costs.transposing);
}
