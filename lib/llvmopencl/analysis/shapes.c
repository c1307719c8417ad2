/* The fixed point of shapes and divergence. Both start from the best case and only get worse. */
#include "llvmopencl/analysis/shapes.h"

struct analysis {
  struct weir_ir *ir;
  struct weir_shapes *shapes;
  bool changed;
};

struct weir_shape weir_shape_of(const struct weir_shapes *shapes, LLVMValueRef value) {
  const struct weir_shape *known = weir_get(&shapes->of_value, value);
  if (known)
    return *known;
  if (LLVMIsAInstruction(value))
    return (struct weir_shape){.kind = WEIR_UNREACHED};
  return (struct weir_shape){
      .kind = WEIR_UNIFORM, .bits = width_of(value), .from_parameters = true};
}

/* The best shape that covers both. */
static struct weir_shape meet(struct weir_shape first, struct weir_shape second) {
  if (first.kind == WEIR_UNREACHED || second.kind == WEIR_UNREACHED)
    return first.kind == WEIR_UNREACHED ? second : first;
  struct weir_shape met = first.kind > second.kind ? first : second;
  if (met.kind == WEIR_LINEAR && first.stride != second.stride)
    met.kind = WEIR_IRREGULAR;
  met.bits = first.bits < second.bits ? first.bits : second.bits;
  met.per_copy = first.per_copy || second.per_copy;
  met.from_parameters = first.from_parameters && second.from_parameters;
  return met;
}

static void lower_to(struct analysis *a, LLVMValueRef value, struct weir_shape shape) {
  struct weir_shape *known = weir_get(&a->shapes->of_value, value);
  if (!known) {
    known = weir_new(a->ir->pool, struct weir_shape, 1);
    weir_put(a->ir->pool, &a->shapes->of_value, value, known);
  }
  shape = meet(*known, shape);
  a->changed |= shape.kind != known->kind || shape.per_copy != known->per_copy ||
                (shape.kind == WEIR_LINEAR && shape.bits != known->bits);
  *known = shape;
}

static void seed_ids(struct analysis *a) {
  struct weir_bundle bundle = a->shapes->bundle;
  for (enum weir_id id = WEIR_X; id < WEIR_ID_COUNT; id++) {
    struct weir_shape shape = {
        .kind = WEIR_IRREGULAR, .bits = 32, .from_parameters = id != WEIR_ITEM};
    if (id == WEIR_ITEM ? bundle.lanes : id == bundle.axis && !bundle.spanned[0]) {
      shape.kind = WEIR_LINEAR;
      shape.stride = 1;
    } else if (bundle.lanes && !bundle.spanned[0]) {
      shape.kind = WEIR_UNIFORM;
    }
    shape.per_copy = bundle.copies_along_y && (id == WEIR_ITEM || id == copy_axis_of(bundle.axis));
    lower_to(a, LLVMGetParam(a->shapes->flow->function, id), shape);
  }
  LLVMValueRef function = a->shapes->flow->function;
  for (unsigned i = WEIR_ID_COUNT; bundle.parameters && i < LLVMCountParams(function); i++)
    if (bundle.parameters[i] != WEIR_UNIFORM)
      lower_to(a, LLVMGetParam(function, i), (struct weir_shape){.kind = bundle.parameters[i]});
}

static struct weir_shape phi_shape(const struct weir_shapes *shapes, LLVMValueRef phi) {
  struct weir_shape shape = {.kind = WEIR_UNREACHED};
  foreach_operand (i, phi)
    shape = meet(shape, weir_shape_of(shapes, operand(phi, i)));
  shape.from_parameters = false;
  return shape;
}

static void visit_instructions(struct analysis *a, const struct weir_node *node) {
  struct weir_shapes *shapes = a->shapes;
  bool reconverges =
      shapes->divergence[node->index].reconverges ||
      (is_header(node) && shapes->divergence[node->loop->continue_node->index].reconverges);
  foreach_instruction (instruction, node->block) {
    bool assumed = false;
    const struct weir_map *varying = shapes->bundle.varying;
    if ((reconverges && LLVMIsAPHINode(instruction)) || (varying && weir_get(varying, instruction)))
      lower_to(a, instruction, (struct weir_shape){.kind = WEIR_VARYING, .per_copy = true});
    else if (LLVMIsAPHINode(instruction))
      lower_to(a, instruction, phi_shape(shapes, instruction));
    else if (kind_of(instruction) != LLVMVoidTypeKind)
      lower_to(a, instruction, weir_derive_shape(a->ir, shapes, instruction, &assumed));
    if (assumed)
      weir_push(a->ir->pool, shapes->assumptions, instruction);
  }
}

static void raise_flag(struct analysis *a, bool *flag, bool value) {
  a->changed |= value && !*flag;
  *flag |= value;
}

/* Work-items leave `node` for the nodes `first` to `last`, which are one node or two. The bundle
 * goes on at the earliest node that has any, and the rest keep waiting. */
static void leave(struct analysis *a, const struct weir_node *node, unsigned first, unsigned last) {
  struct weir_divergence *divergence = a->shapes->divergence;
  struct weir_divergence *from = &divergence[node->index];
  raise_flag(a, &divergence[first].reconverges, weir_has_bit(from->waiting, first));
  raise_flag(a, &divergence[last].reconverges, weir_has_bit(from->waiting, last));
  unsigned waiting = first_waiting(a->shapes, node);
  unsigned next = waiting < first ? waiting : first;
  struct weir_divergence *to = &divergence[next];
  raise_flag(a, &to->may_be_empty, from->diverges || next != first);
  a->changed |= weir_add_bits(to->waiting, from->waiting, next + 1);
  a->changed |= first > next && weir_add_bit(to->waiting, first);
  a->changed |= last > next && weir_add_bit(to->waiting, last);
}

static void visit_exit(struct analysis *a, const struct weir_node *node) {
  unsigned first = node->successors[0]->index;
  unsigned second = node->successors[node->successor_count - 1]->index;
  struct weir_divergence *arrival = &a->shapes->divergence[node->index];
  if (first != second) {
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    raise_flag(a, &arrival->diverges, !is_uniform(a->shapes, condition));
  }
  if (arrival->diverges) {
    leave(a, node, first < second ? first : second, first < second ? second : first);
  } else {
    leave(a, node, first, first);
    leave(a, node, second, second);
  }
}

static void visit_node(struct analysis *a, const struct weir_node *node) {
  struct weir_divergence *divergence = a->shapes->divergence;
  struct weir_bits waiting = divergence[node->index].waiting;
  unsigned next = first_waiting(a->shapes, node);
  if (divergence[node->index].may_be_empty && next != WEIR_NO_BIT) {
    raise_flag(a, &divergence[next].may_be_empty, true);
    a->changed |= weir_add_bits(divergence[next].waiting, waiting, next + 1);
  }
  if (is_continue(node))
    a->changed |= weir_add_bits(divergence[node->loop->header->index].waiting, waiting, 0);
  if (node->block) {
    visit_instructions(a, node);
    visit_exit(a, node);
  }
}

struct weir_shapes *weir_analyse_shapes(struct weir_ir *ir, const struct weir_flow *flow,
                                        struct weir_bundle bundle) {
  struct weir_shapes *shapes = weir_new(ir->pool, struct weir_shapes, 1);
  shapes->flow = flow;
  shapes->bundle = bundle;
  shapes->divergence = weir_new(ir->pool, struct weir_divergence, flow->nodes.count);
  for (unsigned i = 0; i < flow->nodes.count; i++)
    shapes->divergence[i].waiting = weir_new_bits(ir->pool, flow->nodes.count);
  struct analysis a = {ir, shapes, false};
  seed_ids(&a);
  do {
    a.changed = false;
    shapes->assumptions.count = 0;
    foreach_item (node, flow->nodes)
      visit_node(&a, node);
  } while (a.changed && flow->loops.count);
  unsigned row = bundle.spanned[WEIR_X];
  if (row > 1 && bundle.lanes % row == 0)
    shapes->in_row =
        weir_analyse_shapes(ir, flow, (struct weir_bundle){.lanes = row, .copies = 1, .row = row});
  return shapes;
}
