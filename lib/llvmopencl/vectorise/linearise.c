/* Partial linearisation: the control flow of a widened region.
 *
 * The bundle visits the nodes in order, as analysis/shapes.h describes. A uniform branch stays a
 * branch. At a divergent one, each successor's mask gains the lanes that go there, and the bundle
 * goes on at the earliest node that may have any. A node with no lane is skipped, so a block always
 * has an active lane, and its uniform loads and stores need no guard.
 *
 *   if (c) a; else b;  d    =>    m = c;  if (any m) a[m];  if (any !m) b[!m];  d
 *
 * Masks and phis are variables here. LLVM makes SSA of them afterwards. */
#include "llvmopencl/analysis/guards.h"
#include "llvmopencl/vectorise/widener.h"

enum {
  MAX_CONJUNCTS = 8,
  MAX_ROOMY_ACCESSES = 256,
  /* The code that collects a sum in all lanes is as long as that of so many others. */
  ACCESSES_IN_SUM = 64,
};

struct emitted {
  LLVMBasicBlockRef start;
  /* An earlier node that has the same lanes, if there is one. */
  const struct weir_node *equivalent;
  struct weir_mask variable;
  struct weir_mask mask;
  /* In a verifying build, a variable with the lanes that have really come here. */
  struct weir_mask arrived;
  bool may_be_sparse;
};

struct linearizer {
  struct weir_widener w;
  struct weir_mask entry_mask;
  struct emitted *nodes;     /* by node index */
  LLVMValueRef result;       /* a variable, in the clone of a function that has one */
  struct weir_map variables; /* from a phi to a struct weir_wide of allocas */
};

/* The nearest dominator in the same loop, if all that pass it must come here. */
static const struct weir_node *find_control_equivalent(const struct weir_flow *flow,
                                                       const struct weir_node *node) {
  const struct weir_node *equivalent = node->dominator;
  while (equivalent && equivalent->loop != node->loop)
    equivalent = equivalent->dominator;
  if (!equivalent || is_header(node))
    return NULL;
  for (unsigned i = equivalent->index; i < node->index; i++)
    for (unsigned s = 0; s < flow->nodes.at[i]->successor_count; s++)
      if (flow->nodes.at[i]->successors[s]->index > node->index)
        return NULL;
  return equivalent;
}

static LLVMTypeRef mask_type(struct linearizer *l) {
  return weir_wide_type(&l->w, l->w.ir->i1);
}

static LLVMValueRef lanes_of(struct linearizer *l, struct weir_mask mask, unsigned copy) {
  return mask.of[copy] ? mask.of[copy] : LLVMConstAllOnes(mask_type(l));
}

static LLVMValueRef subject_for(const struct weir_node *node) {
  while (!node->block)
    node = node->dominator;
  return LLVMGetBasicBlockTerminator(node->block);
}

/* Unless `adding`, the analysis claims that no lane waits at the node. */
static void verify_edge(struct linearizer *l, const struct weir_node *node, struct weir_mask mask,
                        bool adding) {
  struct weir_ir *ir = l->w.ir;
  const struct weir_mask *arrived = &l->nodes[node->index].arrived;
  for (unsigned c = 0; c < l->w.copies && arrived->of[c]; c++) {
    LLVMValueRef waiting = weir_read_variable(ir, arrived->of[c]);
    if (!adding)
      weir_fail_if(&l->w, waiting, NULL, c, subject_for(node), "reconverges where it was not to");
    LLVMBuildStore(ir->builder, binary(ir, LLVMOr, waiting, lanes_of(l, mask, c)), arrived->of[c]);
  }
}

static void verify_mask(struct linearizer *l, const struct weir_node *node) {
  struct weir_ir *ir = l->w.ir;
  const struct weir_mask *arrived = &l->nodes[node->index].arrived;
  for (unsigned c = 0; c < l->w.copies && arrived->of[c]; c++) {
    LLVMValueRef differ =
        binary(ir, LLVMXor, weir_read_variable(ir, arrived->of[c]), lanes_of(l, l->w.mask, c));
    weir_fail_if(&l->w, differ, NULL, c, subject_for(node), "needs another mask than it has");
    LLVMBuildStore(ir->builder, LLVMConstNull(mask_type(l)), arrived->of[c]);
  }
}

static void declare_phi(struct linearizer *l, LLVMValueRef phi) {
  struct weir_widener *w = &l->w;
  struct weir_shape shape = shape_of(w, phi);
  struct weir_wide *variable = weir_new(w->ir->pool, struct weir_wide, 1);
  for (unsigned c = 0; c < distinct_copies(w, shape); c++) {
    if (shape.kind <= WEIR_LINEAR)
      variable->first[c] = weir_new_variable(w->ir, LLVMTypeOf(phi), weir_name(phi));
    if (shape.kind != WEIR_UNIFORM)
      variable->vector[c] =
          weir_new_variable(w->ir, weir_wide_type(w, LLVMTypeOf(phi)), weir_name(phi));
  }
  weir_put(w->ir->pool, &l->variables, phi, variable);
}

static void declare_node(struct linearizer *l, const struct weir_node *node,
                         LLVMValueRef function) {
  struct weir_widener *w = &l->w;
  struct emitted *emitted = &l->nodes[node->index];
  const char *name = node->block ? LLVMGetBasicBlockName(node->block) : "continue";
  emitted->start = LLVMAppendBasicBlockInContext(w->ir->context, function, name);
  if (node->block)
    foreach_phi (phi, node->block)
      declare_phi(l, phi);
  for (unsigned c = 0; c < w->copies && w->unit->verify; c++) {
    emitted->arrived.of[c] = weir_new_variable(w->ir, mask_type(l), "arrived");
    LLVMBuildStore(w->ir->builder,
                   node->index ? LLVMConstNull(mask_type(l)) : lanes_of(l, l->entry_mask, c),
                   emitted->arrived.of[c]);
  }
  if (is_full(w->shapes, node))
    return;
  emitted->equivalent = find_control_equivalent(w->shapes->flow, node);
  for (unsigned c = 0; c < w->copies && !emitted->equivalent; c++) {
    emitted->variable.of[c] = weir_new_variable(w->ir, mask_type(l), "mask");
    LLVMBuildStore(w->ir->builder, LLVMConstNull(mask_type(l)), emitted->variable.of[c]);
  }
}

/* Brings the lanes of `mask` to a node. If `adding`, others may be there already. */
static void assign_mask(struct linearizer *l, const struct weir_node *node, struct weir_mask mask,
                        bool adding) {
  struct weir_ir *ir = l->w.ir;
  const struct weir_mask *variable = &l->nodes[node->index].variable;
  verify_edge(l, node, mask, adding);
  for (unsigned c = 0; c < l->w.copies && variable->of[c]; c++) {
    LLVMValueRef lanes = lanes_of(l, mask, c);
    if (adding)
      lanes = binary(ir, LLVMOr, weir_read_variable(ir, variable->of[c]), lanes);
    LLVMBuildStore(ir->builder, lanes, variable->of[c]);
  }
}

/* The lanes that go the other way are not waiting at `to`, so its phis may take their values too.
 * That way a blend does not depend on the branch's condition. */
static void take_edge(struct linearizer *l, const struct weir_node *from, struct weir_node *to,
                      struct weir_mask mask) {
  struct weir_widener *w = &l->w;
  bool adding = weir_has_bit(w->shapes->divergence[from->index].waiting, to->index);
  assign_mask(l, to, mask, adding);
  if (!destination_of(to)->block)
    return;
  foreach_phi (phi, destination_of(to)->block) {
    const struct weir_wide *variable = weir_get(&l->variables, phi);
    LLVMValueRef value = weir_incoming(phi, from->block);
    for (unsigned c = 0; c < w->copies; c++) {
      if (variable->first[c])
        LLVMBuildStore(w->ir->builder, weir_first_lane(w, value, c), variable->first[c]);
      if (!variable->vector[c])
        continue;
      LLVMValueRef lanes = weir_all_lanes(w, value, c);
      if (adding)
        lanes = weir_blend(w, w->mask.of[c], lanes, weir_read_variable(w->ir, variable->vector[c]));
      LLVMBuildStore(w->ir->builder, lanes, variable->vector[c]);
    }
  }
}

static void go_on(struct linearizer *l, const struct weir_node *from, unsigned target) {
  unsigned waiting = first_waiting(l->w.shapes, from);
  LLVMBuildBr(l->w.ir->builder, l->nodes[waiting < target ? waiting : target].start);
}

/* What must all hold for a condition to: in every lane alike, and in each lane. */
struct conjunction {
  LLVMValueRef shared, own;
};

static void add_conjuncts(struct weir_widener *w, struct conjunction *all, LLVMValueRef condition,
                          bool result, unsigned copy, unsigned depth) {
  struct weir_ir *ir = w->ir;
  bool is_shared = shape_of(w, condition).kind == WEIR_UNIFORM;
  LLVMValueRef parts[2];
  if (depth && !is_shared && weir_takes_both(condition, result, parts)) {
    add_conjuncts(w, all, parts[0], result, copy, depth - 1);
    add_conjuncts(w, all, parts[1], result, copy, depth - 1);
    return;
  }
  /* An inactive lane may hold poison. */
  LLVMValueRef part = LLVMBuildFreeze(
      ir->builder,
      is_shared ? weir_first_lane(w, condition, copy) : weir_all_lanes(w, condition, copy), "");
  part = result ? part : LLVMBuildNot(ir->builder, part, "");
  LLVMValueRef *so_far = is_shared ? &all->shared : &all->own;
  *so_far = *so_far ? binary(ir, LLVMAnd, *so_far, part) : part;
}

/* The uniform parts of a condition are joined as scalars, and the rest may then leave a loop. */
static LLVMValueRef lanes_that_pass(struct weir_widener *w, LLVMValueRef condition, unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef parts[2];
  bool result = !weir_takes_both(condition, false, parts);
  struct conjunction all = {0};
  add_conjuncts(w, &all, condition, result, copy, MAX_CONJUNCTS);
  LLVMValueRef lanes = all.own ? all.own : LLVMConstAllOnes(weir_wide_type(w, ir->i1));
  if (all.shared)
    lanes = choose(ir, all.shared, lanes, LLVMConstNull(LLVMTypeOf(lanes)));
  return result ? lanes : LLVMBuildNot(ir->builder, lanes, "");
}

static void diverge(struct linearizer *l, const struct weir_node *node, LLVMValueRef condition) {
  struct weir_widener *w = &l->w;
  struct weir_ir *ir = w->ir;
  struct weir_mask masks[2] = {0};
  for (unsigned c = 0; c < w->copies; c++) {
    masks[0].of[c] = lanes_that_pass(w, condition, c);
    masks[1].of[c] = LLVMBuildNot(ir->builder, masks[0].of[c], "");
    for (unsigned side = 0; side < 2 && w->mask.of[c]; side++)
      masks[side].of[c] = binary(ir, LLVMAnd, masks[side].of[c], w->mask.of[c]);
  }
  take_edge(l, node, node->successors[0], masks[0]);
  take_edge(l, node, node->successors[1], masks[1]);
  bool second_is_earlier = node->successors[1]->index < node->successors[0]->index;
  go_on(l, node, node->successors[second_is_earlier]->index);
}

static void leave_node(struct linearizer *l, const struct weir_node *node) {
  struct weir_ir *ir = l->w.ir;
  bool is_choice = node->successors[0] != node->successors[node->successor_count - 1];
  LLVMValueRef condition =
      is_choice ? LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)) : NULL;
  if (l->w.shapes->divergence[node->index].diverges) {
    diverge(l, node, condition);
    return;
  }
  LLVMBasicBlockRef edges[2] = {LLVMGetInsertBlock(ir->builder)};
  if (is_choice) {
    edges[1] = weir_new_block(ir, "");
    edges[0] = weir_new_block(ir, "");
    LLVMBuildCondBr(ir->builder, weir_first_lane(&l->w, condition, 0), edges[0], edges[1]);
  }
  for (unsigned i = 0; i <= is_choice; i++) {
    build_in(ir, edges[i]);
    take_edge(l, node, node->successors[i], l->w.mask);
    go_on(l, node, node->successors[i]->index);
  }
}

/* Takes the lanes that wait at a node, and skips it if there are none. */
static struct weir_mask enter_node(struct linearizer *l, const struct weir_node *node) {
  struct weir_widener *w = &l->w;
  struct weir_ir *ir = w->ir;
  const struct emitted *emitted = &l->nodes[node->index];
  if (is_full(w->shapes, node))
    return l->entry_mask;
  if (emitted->equivalent)
    return l->nodes[emitted->equivalent->index].mask;
  struct weir_mask mask = {0};
  for (unsigned c = 0; c < w->copies; c++)
    mask.of[c] = weir_read_variable(ir, emitted->variable.of[c]);
  if (!w->shapes->divergence[node->index].may_be_empty)
    return mask;
  LLVMValueRef any = NULL;
  for (unsigned c = 0; c < w->copies; c++) {
    LLVMBuildStore(ir->builder, LLVMConstNull(mask_type(l)), emitted->variable.of[c]);
    any = any ? binary(ir, LLVMOr, any, mask.of[c]) : mask.of[c];
  }
  LLVMBasicBlockRef body = weir_new_block(ir, "active");
  LLVMBuildCondBr(ir->builder, weir_any_lane(w, any), body,
                  l->nodes[first_waiting(w->shapes, node)].start);
  build_in(ir, body);
  return mask;
}

/* Clearing the variable keeps its old lanes from seeming live round an enclosing loop. */
static LLVMValueRef consume(struct weir_ir *ir, LLVMValueRef variable) {
  if (!variable)
    return NULL;
  LLVMValueRef value = weir_read_variable(ir, variable);
  LLVMBuildStore(ir->builder, LLVMGetPoison(LLVMTypeOf(value)), variable);
  return value;
}

static void emit_block(struct linearizer *l, const struct weir_node *node) {
  struct weir_widener *w = &l->w;
  foreach_instruction (instruction, node->block) {
    LLVMSetCurrentDebugLocation2(w->ir->builder, LLVMInstructionGetDebugLoc(instruction));
    const struct weir_wide *variable = weir_get(&l->variables, instruction);
    for (unsigned c = 0; variable && c < w->copies; c++) {
      weir_define_wide(w, instruction)->first[c] = consume(w->ir, variable->first[c]);
      weir_define_wide(w, instruction)->vector[c] = consume(w->ir, variable->vector[c]);
    }
    if (!variable && !LLVMIsATerminatorInst(instruction))
      weir_widen_instruction(w, instruction);
  }
  LLVMValueRef leaving = LLVMGetBasicBlockTerminator(node->block);
  if (l->result && LLVMIsAReturnInst(leaving)) {
    LLVMValueRef returned = weir_all_lanes(w, operand(leaving, 0), 0);
    if (w->mask.of[0])
      returned = weir_blend(w, w->mask.of[0], returned, weir_read_variable(w->ir, l->result));
    LLVMBuildStore(w->ir->builder, returned, l->result);
  }
  leave_node(l, node);
}

static void emit_node(struct linearizer *l, const struct weir_node *node) {
  struct weir_widener *w = &l->w;
  build_in(w->ir, l->nodes[node->index].start);
  w->mask = l->nodes[node->index].mask = enter_node(l, node);
  w->first_lane_active = is_full(w->shapes, node) && !w->shapes->bundle.is_masked;
  w->may_be_sparse = l->nodes[node->index].may_be_sparse =
      !is_full(w->shapes, node) && node->dominator &&
      (l->nodes[node->dominator->index].may_be_sparse ||
       branches_on_data(w->shapes, node->dominator) ||
       (is_header(node) && branches_on_data(w->shapes, latch_of(node->loop))));
  verify_mask(l, node);
  if (node->block) {
    emit_block(l, node);
  } else if (is_continue(node)) {
    assign_mask(l, node->loop->header, w->mask, false);
    LLVMBuildBr(w->ir->builder, l->nodes[node->loop->header->index].start);
  } else if (l->result) {
    LLVMBuildRet(w->ir->builder, weir_read_variable(w->ir, l->result));
  } else {
    LLVMBuildRetVoid(w->ir->builder);
  }
}

/* What a parameter of the first copy grows by from one copy to the next, or NULL. */
static LLVMValueRef step_between_copies(struct weir_widener *w, unsigned index, LLVMValueRef row) {
  if (!w->shapes->bundle.copies_along_y)
    return index == WEIR_X || index == WEIR_ITEM ? integer(w->ir->i32, w->lanes) : NULL;
  if (index == WEIR_Y)
    return integer(w->ir->i32, 1);
  return index == WEIR_ITEM ? row : NULL;
}

/* Where a vector spans rows, x counts along them all, and the ids follow from it. */
static void take_spanned_ids(struct weir_widener *w, LLVMValueRef position) {
  const unsigned *size = w->shapes->bundle.spanned;
  for (unsigned c = 0; c < w->copies; c++) {
    LLVMValueRef first = weir_add_constant(w->ir, position, (int64_t)c * w->lanes);
    LLVMValueRef rest[] = {first, weir_ramp(w, first, 1)};
    for (unsigned id = WEIR_X; id <= WEIR_Z; id++) {
      struct weir_wide *wide = weir_define_wide(w, LLVMGetParam(w->shapes->flow->function, id));
      LLVMValueRef *forms[] = {&wide->first[c], &wide->vector[c]};
      for (unsigned form = 0; form < 2; form++) {
        LLVMValueRef length = integer(LLVMTypeOf(rest[form]), size[id]);
        *forms[form] = id == WEIR_Z ? rest[form] : binary(w->ir, LLVMURem, rest[form], length);
        rest[form] = binary(w->ir, LLVMUDiv, rest[form], length);
      }
    }
  }
}

static void take_parameters(struct weir_widener *w, LLVMValueRef function) {
  LLVMValueRef region = w->shapes->flow->function;
  unsigned count = LLVMCountParams(region);
  for (unsigned i = 0; i < count; i++) {
    struct weir_wide *wide = weir_define_wide(w, LLVMGetParam(region, i));
    LLVMValueRef step =
        w->copies > 1 ? step_between_copies(w, i, LLVMGetParam(function, count)) : NULL;
    bool is_wide = LLVMTypeOf(LLVMGetParam(function, i)) != LLVMTypeOf(LLVMGetParam(region, i));
    *(is_wide ? wide->vector : wide->first) = LLVMGetParam(function, i);
    for (unsigned c = 1; step && c < w->copies; c++) {
      wide->first[c] = LLVMBuildNSWAdd(w->ir->builder, wide->first[c - 1], step, "");
      LLVMSetNUW(wide->first[c], true);
    }
    for (unsigned c = 0; (i == WEIR_X || i == WEIR_ITEM) && c < w->copies && wide->first[c]; c++)
      wide->vector[c] = weir_ramp(w, wide->first[c], 1);
  }
  if (w->shapes->bundle.spanned[0])
    take_spanned_ids(w, LLVMGetParam(function, WEIR_X));
}

static unsigned count_accesses(struct weir_ir *ir, const struct weir_flow *flow) {
  unsigned count = 0;
  foreach_value (instruction, weir_instructions(ir, flow->function))
    if (weir_address(instruction) && space_of(weir_address(instruction)) != WEIR_PRIVATE_SPACE)
      count += is_deferred(instruction) ? ACCESSES_IN_SUM : 1;
  return count;
}

void weir_widen(struct weir_unit *unit, const struct weir_shapes *shapes, LLVMValueRef function,
                bool partial) {
  struct weir_ir *ir = unit->ir;
  const struct weir_flow *flow = shapes->flow;
  struct linearizer l = {
      .w = {.unit = unit,
            .ir = ir,
            .shapes = shapes,
            .lanes = shapes->bundle.lanes,
            .copies = shapes->bundle.copies},
      .nodes = weir_new(ir->pool, struct emitted, flow->nodes.count),
  };

  l.w.has_room = unit->optimise && count_accesses(ir, flow) * l.w.copies <= MAX_ROOMY_ACCESSES;
  take_parameters(&l.w, function);
  for (unsigned c = 0; partial && c < l.w.copies; c++)
    l.entry_mask.of[c] = compare(ir, LLVMIntSLT, weir_steps(&l.w, ir->i32, 1),
                                 weir_splat(&l.w, LLVMGetLastParam(function)));
  if (shapes->bundle.is_masked)
    l.entry_mask.of[0] = LLVMGetLastParam(function);
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (result != ir->none) {
    l.result = weir_new_variable(ir, result, "result");
    LLVMBuildStore(ir->builder, LLVMConstNull(result), l.result);
  }
  foreach_item (node, flow->nodes)
    declare_node(&l, node, function);
  LLVMBuildBr(ir->builder, l.nodes[0].start);
  foreach_item (node, flow->nodes)
    emit_node(&l, node);
}
