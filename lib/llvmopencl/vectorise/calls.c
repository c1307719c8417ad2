/* Widens a call of a function that was not inlined, as a call of its clone for a vector of lanes.
 *
 * A clone takes each uniform argument as a scalar and each other as a vector, and then the mask if
 * it has one. Its ids are those of lane 0. A function has few clones: after them comes one that
 * assumes nothing, so code stays linear in the source. */
#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/analysis/poison.h"
#include "llvmopencl/vectorise/widener.h"

enum {
  MAX_SPECIAL_CLONES = 3
};

static const char CLONES_MARK[] = "weir-clones";

/* By enum weir_shape_kind. */
static const char LETTERS[] = "?uliv";

static const char *clone_name(struct weir_widener *w, LLVMValueRef callee,
                              struct weir_bundle bundle) {
  unsigned count = LLVMCountParams(callee) - WEIR_ARGUMENTS;
  char *letters = weir_new(w->ir->pool, char, count + 1);
  for (unsigned i = 0; i < count; i++)
    letters[i] = LETTERS[bundle.parameters[WEIR_ARGUMENTS + i]];
  return weir_format(w->ir->pool, "%s.%u%s.%s", weir_name(callee), bundle.lanes,
                     bundle.is_masked ? "m" : "", letters);
}

static bool is_wide(struct weir_bundle bundle, unsigned index) {
  return index >= WEIR_ARGUMENTS && bundle.parameters[index] != WEIR_UNIFORM;
}

static LLVMValueRef write_clone(struct weir_widener *w, LLVMValueRef callee,
                                struct weir_bundle bundle) {
  struct weir_ir *callers = w->ir;
  struct weir_ir ir;
  weir_open_ir(&ir, callers->pool, callers->module);
  unsigned count = LLVMCountParams(callee);
  LLVMTypeRef *types = weir_new(ir.pool, LLVMTypeRef, count + 1);
  for (unsigned i = 0; i < count; i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(callee, i));
    types[i] = is_wide(bundle, i) ? weir_wide_type(w, type) : type;
  }
  types[count] = weir_wide_type(w, ir.i1);
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(callee));
  result = result == ir.none ? result : weir_wide_type(w, result);
  LLVMValueRef clone =
      LLVMAddFunction(ir.module, clone_name(w, callee, bundle),
                      LLVMFunctionType(result, types, count + bundle.is_masked, false));
  LLVMSetLinkage(clone, LLVMInternalLinkage);
  weir_add_function_attribute(&ir, clone, "nounwind");
  build_in(&ir, LLVMAppendBasicBlockInContext(ir.context, clone, "start"));
  const struct weir_shapes *shapes =
      weir_analyse_shapes(&ir, weir_analyse_flow(&ir, callee), bundle);
  weir_drop_shared_poison(&ir, shapes);
  w->unit->ir = &ir;
  weir_widen(w->unit, shapes, clone, false);
  w->unit->ir = callers;
  weir_close_ir(&ir);
  /* Its lines belong to the scalar function. */
  weir_describe_as_inlined(clone, callee);
  return clone;
}

static LLVMValueRef find_clone(struct weir_widener *w, LLVMValueRef call,
                               struct weir_bundle *bundle) {
  LLVMValueRef callee = weir_called_body(call);
  enum weir_shape_kind *kinds =
      weir_new(w->ir->pool, enum weir_shape_kind, LLVMCountParams(callee));
  *bundle = (struct weir_bundle){.lanes = w->lanes,
                                 .copies = 1,
                                 .row = w->shapes->bundle.row,
                                 .parameters = kinds,
                                 .is_masked = w->mask.of[0]};
  foreach_operand (i, call) {
    enum weir_shape_kind kind = shape_of(w, operand(call, i)).kind;
    kinds[i] = kind == WEIR_LINEAR ? WEIR_IRREGULAR : kind;
  }
  LLVMValueRef clone = LLVMGetNamedFunction(w->ir->module, clone_name(w, callee, *bundle));
  uint64_t clones = weir_marked_number(callee, CLONES_MARK);
  if (!clone && clones >= MAX_SPECIAL_CLONES) {
    for (unsigned i = WEIR_ARGUMENTS; i < LLVMCountParams(callee); i++)
      kinds[i] = WEIR_IRREGULAR;
    bundle->is_masked = true;
    clone = LLVMGetNamedFunction(w->ir->module, clone_name(w, callee, *bundle));
  }
  if (clone)
    return clone;
  weir_mark_number(callee, CLONES_MARK, clones + 1);
  return write_clone(w, callee, *bundle);
}

/* A clone works out its lanes' ids from the first. Under `id == 5`, LLVM may have put 5 for the id,
 * or the id for a size. */
static bool passes_own_ids(const struct weir_widener *w, LLVMValueRef call) {
  for (unsigned i = 0; i < WEIR_ARGUMENTS; i++)
    if (i < WEIR_ID_COUNT ? operand(call, i) != LLVMGetParam(function_of(call), i)
                          : weir_shape_of(w->shapes, operand(call, i)).kind != WEIR_UNIFORM)
      return false;
  return true;
}

bool weir_widen_call(struct weir_widener *w, LLVMValueRef call) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef callee = weir_called_body(call);
  if (!callee || !(weir_marked_number(callee, CLONES_MARK) || weir_has_clones(callee)) ||
      !passes_own_ids(w, call))
    return false;
  struct weir_bundle bundle;
  LLVMValueRef clone = find_clone(w, call, &bundle);
  unsigned count = weir_operand_count(call);
  LLVMValueRef *arguments = weir_new(ir->pool, LLVMValueRef, count + 1);
  for (unsigned c = 0; c < w->copies; c++) {
    /* The block has an active lane, but perhaps not in this copy. */
    bool may_be_empty = w->copies > 1 && !w->first_lane_active;
    struct weir_fork fork =
        may_be_empty ? weir_begin_fork(ir, weir_any_lane(w, w->mask.of[c])) : (struct weir_fork){0};
    foreach_operand (i, call)
      arguments[i] = is_wide(bundle, i) ? weir_all_lanes(w, operand(call, i), c)
                                        : weir_first_lane(w, operand(call, i), c);
    arguments[count] = w->mask.of[c] ? w->mask.of[c] : LLVMConstAllOnes(weir_wide_type(w, ir->i1));
    LLVMValueRef result = weir_call(ir, clone, arguments);
    result = kind_of(call) == LLVMVoidTypeKind ? NULL : result;
    if (may_be_empty) {
      weir_switch_fork(ir, &fork, result);
      result = weir_end_fork(ir, &fork, result ? LLVMConstNull(LLVMTypeOf(result)) : NULL);
    }
    weir_define_wide(w, call)->vector[c] = result;
  }
  return true;
}
