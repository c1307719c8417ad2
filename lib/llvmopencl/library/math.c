/* Binds the calls of __weir_math_* functions, once the vectoriser has given them their widths.
 *
 * A call is cut into pieces of one register; scalars and short vectors are repeated to fill the
 * narrowest. A routine of Weir's own is inlined while the kernel's budget lasts, innermost loops
 * first, and after that is called in a copy out of line. Any other function is SLEEF's.
 *
 *   __weir_math_exp_full_float.v16  ->  two interleaved copies of __weir_routine_exp_full_float
 *   __weir_math_cbrt_u10_float.v16  ->  two calls of Sleef_finz_cbrtf8_u10avx2 */
#include "llvmopencl/bridge/loops.h"
#include "llvmopencl/library/library.h"
#include "llvmopencl/library/routines.h"
#include "llvmopencl/library/sleef.h"

#include <stdlib.h>

static const char MATH[] = "__weir_math_";

enum {
  MAX_LANES = 64,
  NARROWEST_BITS = 128,
  /* The instructions that inlining may add to a kernel. */
  INLINING_BUDGET = 1000,
  /* The most calls of one function in a batch, and instructions between two of them. */
  MAX_BATCH = 8,
  MAX_GAP = 32,
  /* How many instructions ahead a call with the same operand is looked for. */
  PARTNER_REACH = 256
};

/* A __weir_math_* function of one width. */
struct binding {
  LLVMTypeRef piece_type;
  LLVMValueRef routine;  /* NULL for a function of SLEEF's */
  unsigned size;         /* of the routine, in instructions */
  LLVMValueRef function; /* takes one piece; for a routine it is made on demand */
};

/* Calls close together in a block that are bound as one: the vectoriser's copies of a call, the
 * components of a vector, a sine and a cosine. None needs another's result. */
struct batch {
  weir_values calls;
  LLVMValueRef position; /* one of the calls */
  unsigned loop_depth;
  unsigned index;
};

struct binder {
  struct weir_ir *ir;
  const struct weir_target *target;
  struct weir_map bindings; /* by declaration */
  WEIR_LIST(struct batch) batches;
  struct weir_map batched; /* the calls that are in one */
  unsigned budget;
};

static struct binding *new_binding(struct binder *b, LLVMValueRef declaration) {
  struct weir_ir *ir = b->ir;
  struct binding *binding = weir_new(ir->pool, struct binding, 1);
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(declaration));
  unsigned scalar_bits = 8 * size_of(ir, component_type(type)), bits = NARROWEST_BITS;
  while (bits < b->target->vector_bits && bits < components_of(type) * scalar_bits)
    bits *= 2;
  binding->piece_type = LLVMVectorType(component_type(type), bits / scalar_bits);

  const char *symbol =
      weir_format(ir->pool, "__weir_routine_%s", weir_stem(ir->pool, declaration) + strlen(MATH));
  LLVMModuleRef module = weir_read_builtin(ir->context, symbol);
  if (module) {
    binding->routine = LLVMGetNamedFunction(module, symbol);
    binding->size = weir_instructions(ir, binding->routine).count;
  } else {
    binding->function = weir_declare_sleef(ir, b->target, declaration, binding->piece_type);
    binding->piece_type = LLVMGetReturnType(LLVMGlobalGetValueType(binding->function));
  }
  return binding;
}

static LLVMValueRef define_out_of_line(struct binder *b, const struct binding *binding) {
  struct weir_ir *ir = b->ir;
  LLVMTypeRef type = binding->piece_type;
  const char *name =
      weir_format(ir->pool, "%s.v%u", weir_name(binding->routine), components_of(type));
  LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
  if (function)
    return function;
  unsigned count = LLVMCountParams(binding->routine);
  function = LLVMAddFunction(ir->module, name,
                             LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, count, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  weir_add_function_attribute(ir, function, "nounwind");
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  LLVMValueRef leaving = LLVMBuildRet(ir->builder, LLVMGetPoison(type));
  struct weir_math_piece piece = {.routine = binding->routine};
  LLVMGetParams(function, piece.operands);
  weir_expand_routines(ir, b->target, &piece, 1, leaving);
  LLVMSetOperand(leaving, 0, piece.result);
  return function;
}

/* `count` lanes from `first` on, out of `low` and then `high`, which repeat after `period`. */
static LLVMValueRef take_lanes(struct weir_ir *ir, LLVMValueRef low, LLVMValueRef high,
                               unsigned first, unsigned count, unsigned period) {
  LLVMValueRef mask[MAX_LANES];
  for (unsigned i = 0; i < count; i++)
    mask[i] = integer(ir->i32, (first + i) % period);
  return LLVMBuildShuffleVector(ir->builder, low, high, LLVMConstVector(mask, count), "");
}

static LLVMValueRef slice(struct weir_ir *ir, LLVMValueRef value, unsigned first, unsigned count) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (components_of(type) == count && is_vector(type))
    return value;
  if (!is_vector(type))
    value = LLVMBuildBitCast(ir->builder, value, LLVMVectorType(type, 1), "");
  return take_lanes(ir, value, LLVMGetPoison(LLVMTypeOf(value)), first, count, components_of(type));
}

/* The first `lanes` lanes of the results of every `stride`th piece. */
static LLVMValueRef join(struct weir_ir *ir, const struct weir_math_piece *pieces, size_t stride,
                         unsigned lanes) {
  unsigned piece_lanes = components_of(LLVMTypeOf(pieces->result));
  if (lanes <= piece_lanes)
    return slice(ir, pieces->result, 0, lanes);
  LLVMValueRef low = join(ir, pieces, stride, lanes / 2);
  LLVMValueRef high = join(ir, pieces + lanes / 2 / piece_lanes * stride, stride, lanes / 2);
  return take_lanes(ir, low, high, 0, lanes, lanes);
}

static struct binding *binding_of(const struct binder *b, LLVMValueRef call) {
  return LLVMIsACallInst(call) ? weir_get(&b->bindings, LLVMGetCalledValue(call)) : NULL;
}

/* Piece i belongs to call i modulo the number of calls. */
static void compute(struct binder *b, const struct batch *batch, struct weir_math_piece *pieces,
                    unsigned count) {
  unsigned size = 0;
  for (unsigned i = 0; i < count; i++)
    size += binding_of(b, batch->calls.at[i % batch->calls.count])->size;
  if (pieces->routine && size <= b->budget) {
    b->budget -= size;
    weir_expand_routines(b->ir, b->target, pieces, count, batch->position);
    return;
  }
  for (unsigned i = 0; i < count; i++) {
    struct binding *binding = binding_of(b, batch->calls.at[i % batch->calls.count]);
    if (!binding->function)
      binding->function = define_out_of_line(b, binding);
    build_before(b->ir, batch->position);
    pieces[i].result = weir_call(b->ir, binding->function, pieces[i].operands);
  }
}

static void bind_batch(struct binder *b, const struct batch *batch) {
  struct weir_ir *ir = b->ir;
  unsigned lanes = components_of(LLVMTypeOf(batch->position));
  unsigned piece_lanes = components_of(binding_of(b, batch->position)->piece_type);
  unsigned calls = batch->calls.count, count = (lanes + piece_lanes - 1) / piece_lanes * calls;
  struct weir_math_piece *pieces = weir_new(ir->pool, struct weir_math_piece, count);
  build_before(ir, batch->position);
  for (unsigned k = 0; k < count; k++) {
    LLVMValueRef call = batch->calls.at[k % calls];
    pieces[k].routine = binding_of(b, call)->routine;
    foreach_operand (i, call)
      pieces[k].operands[i] = slice(ir, operand(call, i), k / calls * piece_lanes, piece_lanes);
  }
  compute(b, batch, pieces, count);
  foreach_item (call, batch->calls) {
    LLVMValueRef result = join(ir, pieces + call_index, calls, lanes);
    LLVMReplaceAllUsesWith(call, LLVMBuildBitCast(ir->builder, result, LLVMTypeOf(call), ""));
  }
  foreach_item (call, batch->calls)
    LLVMInstructionEraseFromParent(call);
}

static bool uses_any(LLVMValueRef instruction, const struct weir_map *values) {
  foreach_operand (i, instruction)
    if (weir_get(values, operand(instruction, i)))
      return true;
  return false;
}

static bool calls_unary_routine(const struct binder *b, LLVMValueRef call) {
  return binding_of(b, call) && binding_of(b, call)->routine && weir_operand_count(call) == 1;
}

/* Adds a call, and the later ones that may share its work. */
static void add_with_partners(struct binder *b, struct batch *batch, LLVMValueRef call) {
  unsigned reach = calls_unary_routine(b, call) ? PARTNER_REACH : 1;
  for (LLVMValueRef next = call; next && reach--; next = LLVMGetNextInstruction(next))
    if ((next == call || (calls_unary_routine(b, next) && operand(next, 0) == operand(call, 0))) &&
        weir_insert(b->ir->pool, &b->batched, next))
      weir_push(b->ir->pool, batch->calls, next);
}

static bool may_sink(const struct binder *b, LLVMValueRef instruction) {
  return !binding_of(b, instruction) && !weir_touches_memory(instruction) &&
         !weir_has_side_effects(instruction) && !LLVMIsATerminatorInst(instruction);
}

static void move_after(struct weir_ir *ir, weir_values instructions, LLVMValueRef position) {
  build_before(ir, LLVMGetNextInstruction(position));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  foreach_item (instruction, instructions) {
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilderWithName(ir->builder, instruction, "");
  }
}

/* The batch that starts with this call. What uses its results moves below its last call. */
static struct batch gather(struct binder *b, LLVMValueRef first) {
  struct weir_pool *pool = b->ir->pool;
  struct batch batch = {.index = b->batches.count};
  struct weir_map dependent = {0};
  weir_values users = {0};
  unsigned gap = 0, copies = 0, sunk = 0;
  for (LLVMValueRef next = first; next && gap++ <= MAX_GAP && copies < MAX_BATCH;
       next = LLVMGetNextInstruction(next)) {
    if (uses_any(next, &dependent)) {
      if (!b->budget || !may_sink(b, next))
        break;
      weir_insert(pool, &dependent, next);
      weir_push(pool, users, next);
    } else if (binding_of(b, next) == binding_of(b, first) && !weir_get(&b->batched, next)) {
      add_with_partners(b, &batch, next);
      foreach_item (call, batch.calls)
        weir_insert(pool, &dependent, call);
      batch.position = next;
      sunk = users.count;
      gap = 0;
      copies++;
    }
  }
  users.count = sunk;
  move_after(b->ir, users, batch.position);
  return batch;
}

static void find_batches(struct binder *b, LLVMValueRef function) {
  unsigned *depth = weir_new(b->ir->pool, unsigned, LLVMCountBasicBlocks(function));
  weir_find_loop_depths(function, depth);
  foreach_block (block, function) {
    foreach_instruction (call, block) {
      if (binding_of(b, call) && !weir_get(&b->batched, call)) {
        struct batch batch = gather(b, call);
        batch.loop_depth = *depth;
        weir_push(b->ir->pool, b->batches, batch);
      }
    }
    depth++;
  }
}

static int deepest_first(const void *first, const void *second) {
  const struct batch *a = first, *b = second;
  return a->loop_depth != b->loop_depth ? (int)(b->loop_depth - a->loop_depth)
                                        : (int)(a->index - b->index);
}

bool weir_bind_math(struct weir_ir *ir, const struct weir_target *target, bool may_inline) {
  struct binder b = {.ir = ir, .target = target, .budget = may_inline ? INLINING_BUDGET : 0};
  weir_values declarations = {0};
  foreach_function (function, ir->module) {
    if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
        strncmp(weir_name(function), MATH, strlen(MATH)) == 0) {
      weir_push(ir->pool, declarations, function);
      weir_put(ir->pool, &b.bindings, function, new_binding(&b, function));
    }
  }
  foreach_function (function, ir->module)
    if (declarations.count && !LLVMIsDeclaration(function))
      find_batches(&b, function);
  if (b.batches.count)
    qsort(b.batches.at, b.batches.count, sizeof *b.batches.at, deepest_first);
  foreach_item (batch, b.batches)
    bind_batch(&b, &batch);
  foreach_item (declaration, declarations) {
    const struct binding *binding = weir_get(&b.bindings, declaration);
    if (binding->routine)
      LLVMDisposeModule(LLVMGetGlobalParent(binding->routine));
    LLVMDeleteFunction(declaration);
  }
  return may_inline && b.budget < INLINING_BUDGET;
}
