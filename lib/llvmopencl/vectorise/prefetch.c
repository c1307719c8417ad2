/* Prefetches for a bundle: those that the pass "prefetch" has hinted at, and those for addresses
 * that come from data, which only the lanes can tell. */
#include "llvmopencl/vectorise/widener.h"

enum {
  MAX_INDEX_DEPTH = 6,
  /* In instructions. Across a shorter body the processor gets to the next gather by itself. */
  LONG_BODY = 80,
  TRIPS_AHEAD = 4,
  MOST_BYTES_AHEAD = WEIR_PAGE_BYTES / 4,
};

/* One for each cache line that the lanes cover. */
void weir_widen_prefetch(struct weir_widener *w, LLVMValueRef call) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef pointer = operand(call, 0);
  struct weir_shape shape = shape_of(w, pointer);
  int64_t line = target_of(w)->line_bytes;
  if (shape.kind != WEIR_LINEAR || shape.stride <= 0 || shape.stride > 2 * line)
    return;
  bool is_one_run = !shape.per_copy && !w->shapes->bundle.copies_along_y;
  int64_t bytes = shape.stride * w->lanes * (is_one_run ? w->copies : 1);
  for (unsigned c = 0; c < (is_one_run ? 1 : distinct_copies(w, shape)); c++) {
    LLVMValueRef first = weir_first_lane(w, pointer, c);
    for (int64_t offset = bytes - 1; offset >= 0; offset -= line) {
      LLVMValueRef operands[] = {weir_add_constant(ir, first, offset), operand(call, 1),
                                 operand(call, 2), operand(call, 3)};
      weir_clone_with(ir, call, operands);
    }
  }
}

static bool follows_load_in(const struct weir_widener *w, const struct weir_loop *loop,
                            LLVMValueRef value, unsigned depth) {
  if (!depth || !is_defined_in(w->shapes->flow, loop, value))
    return false;
  foreach_operand (i, value)
    if (follows_load_in(w, loop, operand(value, i), depth - 1))
      return true;
  return LLVMIsALoadInst(value);
}

/* The processor cannot foresee a walk whose steps are data, as down a jagged array. The next bundle
 * will want the lines beside these. */
static void prefetch_for_next_bundle(struct weir_widener *w, const struct weir_move *move,
                                     unsigned copies) {
  struct weir_ir *ir = w->ir;
  const struct weir_loop *loop = node_of(w->shapes->flow, move->instruction)->loop;
  if (!loop || move->access.kind != WEIR_CONTIGUOUS ||
      space_of(move->pointer) != WEIR_GLOBAL_SPACE || w->shapes->bundle.copies_along_y ||
      !follows_load_in(w, loop, move->pointer, MAX_INDEX_DEPTH))
    return;
  int64_t line = target_of(w)->line_bytes;
  int64_t bytes = (int64_t)copies * w->lanes * move->access.size * move->access.components;
  LLVMValueRef first = weir_first_address(w, move->pointer, 0);
  for (int64_t offset = 0; offset < bytes; offset += line)
    weir_prefetch(ir, weir_add_constant(ir, first, (bytes > line ? bytes : line) + offset));
}

static unsigned size_of_body(const struct weir_flow *flow, const struct weir_loop *loop) {
  unsigned size = 0;
  foreach_block_in (node, flow, loop)
    if (node->loop == loop)
      foreach_instruction (instruction, node->block)
        size += !weir_pointer_before(instruction) && !LLVMIsAPHINode(instruction);
  return size;
}

/* The one term of an address that differs among the lanes, if it is an index that they load side by
 * side from a buffer. */
static bool find_loaded_index(struct weir_widener *w, LLVMValueRef pointer,
                              struct weir_term *found) {
  struct weir_offset offset = weir_expand_offset(w->ir, pointer);
  *found = (struct weir_term){0};
  foreach_item (term, offset.terms) {
    if (shape_of(w, term.index).kind == WEIR_UNIFORM)
      continue;
    if (found->index)
      return false;
    *found = term;
  }
  return found->index && LLVMIsALoadInst(found->index) && width_of(found->index) == 32 &&
         weir_is_plain_access(found->index) &&
         space_of(weir_address(found->index)) != WEIR_LOCAL_SPACE &&
         space_of(weir_address(found->index)) != WEIR_PRIVATE_SPACE &&
         weir_classify_access(w->ir, w->shapes, found->index)->kind == WEIR_CONTIGUOUS;
}

/* For `a[index[i]]`: loads the indices of a later trip, and asks for their
 * elements. Those indices may lie past the end of their buffer, so they are read only within the
 * page of the present ones, and nothing else rests on them. */
static void prefetch_through_indices(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  const struct weir_node *node = node_of(w->shapes->flow, move->instruction);
  struct weir_term term;
  if (!node->loop || move->access.kind != WEIR_GATHERED ||
      space_of(move->pointer) != WEIR_GLOBAL_SPACE || !is_in_small_object(move->pointer) ||
      w->copies > 1 || !w->has_room || !find_loaded_index(w, move->pointer, &term) ||
      node_of(w->shapes->flow, term.index)->loop != node->loop ||
      size_of_body(w->shapes->flow, node->loop) < LONG_BODY)
    return;
  int64_t bytes = 4 * (int64_t)w->lanes;
  int64_t step = 0;
  if (!weir_trip_stride(ir, w->shapes->flow, node->loop, weir_address(term.index), &step) ||
      step <= 0 || step > MOST_BYTES_AHEAD)
    return;
  step *= TRIPS_AHEAD * step <= MOST_BYTES_AHEAD ? TRIPS_AHEAD : MOST_BYTES_AHEAD / step;
  LLVMValueRef present = weir_first_address(w, weir_address(term.index), 0);
  struct weir_fork fork =
      weir_begin_fork(ir, weir_lies_in_one_page(ir, present, (unsigned)(step + bytes)));
  LLVMValueRef indices =
      weir_load(ir, weir_wide_type(w, ir->i32), weir_add_constant(ir, present, step), 1);
  LLVMSetVolatile(indices, true);
  LLVMValueRef start =
      weir_from_base(w, move->pointer, weir_split_offset(w, move->pointer, 0).shared);
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    LLVMValueRef index = resize(ir, weir_get_lane(w, indices, integer(ir->i32, lane)), ir->i64);
    weir_prefetch(ir, advance(ir, start, weir_scale(ir, index, term.scale)));
  }
  weir_switch_fork(ir, &fork, NULL);
  weir_end_fork(ir, &fork, NULL);
}

void weir_prefetch_for(struct weir_widener *w, const struct weir_move *move, unsigned copies) {
  prefetch_for_next_bundle(w, move, copies);
  prefetch_through_indices(w, move);
}
