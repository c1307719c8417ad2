#include "llvmopencl/analysis/accesses.h"

#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/analysis/primitives.h"

#include <math.h>
#include <weir/launch.h>

/* A window may be this many times as long as what the lanes move. */
enum {
  MAX_SPREAD = 4
};

/* How deep into an index its sum of terms is looked for. */
enum {
  MAX_EXPANSION = 10,
  /* How many of its instructions are asked for its likely stride. */
  MAX_STRIDE_SEARCH = 100
};

/* Whether a varying index is made of the ids, and of what has been carried from them, by sums and
 * choices alone. Sets `has_id` if any id is in it. */
static bool is_made_of_ids(const struct weir_shapes *shapes, LLVMValueRef value, unsigned depth,
                           bool *has_id) {
  enum weir_shape_kind kind = weir_shape_of(shapes, value).kind;
  bool is_saved = LLVMIsALoadInst(value) &&
                  weir_marked(weir_base_of(weir_address(value)), WEIR_SAVED_MARK) &&
                  !note_on(value, WEIR_DATA_MARK);
  *has_id |= is_saved || kind == WEIR_LINEAR || kind == WEIR_IRREGULAR;
  if (kind != WEIR_VARYING || is_saved || !depth || !LLVMIsAInstruction(value))
    return true;
  LLVMIntPredicate predicate = LLVMIntEQ;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  bool passes_on = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                   opcode == LLVMShl || opcode == LLVMPHI || opcode == LLVMSelect ||
                   opcode == LLVMFreeze || LLVMIsACastInst(value) || weir_division_of(value) ||
                   weir_is_min_or_max(value, &predicate) ||
                   weir_calls_family(value, "llvm.usub.sat.");
  for (unsigned i = opcode == LLVMSelect; passes_on && i < weir_operand_count(value); i++)
    passes_on = is_made_of_ids(shapes, operand(value, i), depth - 1, has_id);
  return passes_on;
}

/* The x of `abs(x)`, or of `x < 0 ? -x - 1 : x` as LLVM writes it; else NULL. */
static LLVMValueRef reflected(LLVMValueRef value) {
  for (unsigned i = 0; has_opcode(value, LLVMXor) && i < 2; i++)
    if (has_opcode(operand(value, i), LLVMAShr) &&
        operand(operand(value, i), 0) == operand(value, !i))
      return operand(value, !i);
  return weir_calls_family(value, "llvm.abs.") ? operand(value, 0) : NULL;
}

static bool keeps_low_bits(LLVMValueRef value) {
  int64_t mask = 0;
  return has_opcode(value, LLVMAnd) && weir_is_integer(operand(value, 1), &mask) && mask >= 3 &&
         is_power_of_two((uint64_t)mask + 1);
}

/* A guess at how far apart neighbouring lanes' values mostly are, or 0 for none. It passes through
 * remainders, clamps, reflections and phis, and uses up `budget` on the way. */
static int64_t likely_stride(const struct weir_shapes *shapes, LLVMValueRef value,
                             unsigned *budget) {
  struct weir_shape shape = weir_shape_of(shapes, value);
  if (shape.kind <= WEIR_LINEAR || !*budget || !LLVMIsAInstruction(value))
    return shape.kind == WEIR_LINEAR ? sign_extend((uint64_t)shape.stride, 16) : 0;
  --*budget;
  LLVMIntPredicate predicate = LLVMIntEQ;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  int64_t stride = 0;
  if (opcode == LLVMPHI || opcode == LLVMSelect || weir_is_min_or_max(value, &predicate)) {
    for (unsigned i = opcode == LLVMSelect; !stride && i < weir_operand_count(value); i++)
      if (opcode != LLVMPHI || !is_header(node_of(shapes->flow, value)) ||
          LLVMGetIncomingBlock(value, i) != latch_of(node_of(shapes->flow, value)->loop)->block)
        stride = likely_stride(shapes, operand(value, i), budget);
  } else if (opcode == LLVMAdd || opcode == LLVMSub) {
    stride = likely_stride(shapes, operand(value, 1), budget) * (opcode == LLVMSub ? -1 : 1);
    stride += likely_stride(shapes, operand(value, 0), budget);
  } else if (opcode == LLVMMul && weir_is_integer(operand(value, 1), &stride)) {
    stride = sign_extend((uint64_t)stride, 16) * likely_stride(shapes, operand(value, 0), budget);
  } else if (opcode == LLVMShl && weir_is_integer(operand(value, 1), &stride)) {
    stride = (INT64_C(1) << (stride & 15)) * likely_stride(shapes, operand(value, 0), budget);
  } else if (opcode == LLVMXor && weir_is_integer(operand(value, 1), &stride)) {
    stride = stride == -1 ? -likely_stride(shapes, operand(value, 0), budget) : 0;
  } else if (reflected(value)) {
    stride = likely_stride(shapes, reflected(value), budget);
  } else if (LLVMIsACastInst(value) || opcode == LLVMFreeze || keeps_low_bits(value) ||
             is_remainder(weir_division_of(value))) {
    stride = likely_stride(shapes, operand(value, 0), budget);
  }
  return sign_extend((uint64_t)stride, 16);
}

/* An id times a run-time value, as in a walk down a column, is hardly ever contiguous. */
static bool has_unknown_stride(const struct weir_shapes *shapes, LLVMValueRef value,
                               unsigned depth) {
  if (!depth || weir_shape_of(shapes, value).kind != WEIR_IRREGULAR)
    return false;
  bool multiplies = has_opcode(value, LLVMMul) && !LLVMIsConstant(operand(value, 1));
  foreach_operand (i, value)
    if (multiplies ? weir_shape_of(shapes, operand(value, !i)).kind <= WEIR_LINEAR &&
                         likely_stride(shapes, operand(value, i), &(unsigned){MAX_STRIDE_SEARCH})
                   : has_unknown_stride(shapes, operand(value, i), depth - 1))
      return true;
  return false;
}

/* In bytes. */
static double likely_distance(struct weir_ir *ir, const struct weir_shapes *shapes,
                              LLVMValueRef address) {
  struct weir_offset offset = weir_expand_offset(ir, address);
  unsigned budget = MAX_STRIDE_SEARCH;
  double stride = 0;
  foreach_item (term, offset.terms)
    stride += (double)likely_stride(shapes, term.index, &budget) * (double)term.scale;
  return fabs(stride);
}

static bool may_be_contiguous(struct weir_ir *ir, const struct weir_shapes *shapes,
                              LLVMValueRef address, unsigned bytes) {
  struct weir_offset offset = weir_expand_offset(ir, address);
  bool steps_by_one = false;
  foreach_item (term, offset.terms) {
    bool has_id = false;
    if (!is_made_of_ids(shapes, term.index, 4, &has_id))
      return false;
    steps_by_one |= has_id && (term.scale == bytes || term.scale == -(int64_t)bytes) &&
                    !has_opcode(term.index, LLVMMul);
  }
  return steps_by_one || likely_distance(ir, shapes, address) == bytes;
}

struct expansion {
  struct weir_ir *ir;
  struct weir_offset offset;
  unsigned least_width; /* arithmetic that is narrower may wrap round in a way that matters */
};

static void expand(struct expansion *e, LLVMValueRef value, uint64_t scale, unsigned depth) {
  int64_t constant = 0;
  if (weir_is_integer(value, &constant)) {
    e->offset.constant = (int64_t)((uint64_t)e->offset.constant + (uint64_t)constant * scale);
    return;
  }
  bool opens = depth && LLVMIsAInstruction(value) && width_of(value) >= e->least_width;
  LLVMOpcode opcode = opens ? LLVMGetInstructionOpcode(value) : 0;
  if (opcode == LLVMAdd || opcode == LLVMSub) {
    expand(e, operand(value, 0), scale, depth - 1);
    expand(e, operand(value, 1), opcode == LLVMSub ? -scale : scale, depth - 1);
  } else if (opcode == LLVMXor && weir_is_integer(operand(value, 1), &constant) && constant == -1) {
    expand(e, operand(value, 0), -scale, depth - 1);
    expand(e, operand(value, 1), scale, depth - 1);
  } else if ((opcode == LLVMMul || opcode == LLVMShl) &&
             weir_is_integer(operand(value, 1), &constant)) {
    uint64_t factor =
        opcode == LLVMMul ? (uint64_t)constant : UINT64_C(1) << ((uint64_t)constant % 64);
    expand(e, operand(value, 0), scale * factor, depth - 1);
  } else if ((opcode == LLVMSExt || opcode == LLVMZExt) &&
             width_of(operand(value, 0)) >= e->least_width) {
    expand(e, operand(value, 0), scale, depth - 1);
  } else {
    weir_push(e->ir->pool, e->offset.terms, ((struct weir_term){value, (int64_t)scale}));
  }
}

static struct weir_offset expand_offset(struct weir_ir *ir, LLVMValueRef pointer,
                                        unsigned least_width) {
  struct weir_offset given = weir_offset_of(ir, pointer);
  struct expansion e = {ir, {.constant = given.constant}, least_width};
  foreach_item (term, given.terms)
    expand(&e, term.index, (uint64_t)term.scale, MAX_EXPANSION);
  return e.offset;
}

struct weir_offset weir_expand_offset(struct weir_ir *ir, LLVMValueRef pointer) {
  return expand_offset(ir, pointer, is_in_small_object(pointer) ? 32 : 64);
}

struct weir_offset weir_expand_index(struct weir_ir *ir, LLVMValueRef pointer) {
  return expand_offset(ir, pointer, 32);
}

static uint64_t scale_of(struct weir_offset offset, LLVMValueRef index) {
  uint64_t scale = 0;
  foreach_item (term, offset.terms)
    scale += term.index == index ? (uint64_t)term.scale : 0;
  return scale;
}

bool weir_bytes_apart(struct weir_ir *ir, LLVMValueRef access, LLVMValueRef other, int64_t *bytes) {
  if (!weir_is_plain_access(other) ||
      weir_base_of(weir_address(other)) != weir_base_of(weir_address(access)))
    return false;
  struct weir_offset from = weir_expand_offset(ir, weir_address(access));
  struct weir_offset to = weir_expand_offset(ir, weir_address(other));
  if (from.terms.count != to.terms.count)
    return false;
  foreach_item (term, from.terms)
    if (scale_of(from, term.index) != scale_of(to, term.index) ||
        scale_of(from, to.terms.at[term_index].index) !=
            scale_of(to, to.terms.at[term_index].index))
      return false;
  *bytes = (int64_t)((uint64_t)to.constant - (uint64_t)from.constant);
  /* In a small object the terms hold only in their low 32 bits. */
  *bytes = is_in_small_object(weir_address(access)) ? sign_extend((uint64_t)*bytes, 32) : *bytes;
  return true;
}

bool weir_trip_stride(struct weir_ir *ir, const struct weir_flow *flow,
                      const struct weir_loop *loop, LLVMValueRef pointer, int64_t *bytes) {
  struct weir_offset offset = weir_expand_index(ir, pointer);
  uint64_t sum = 0;
  weir_push(ir->pool, offset.terms, ((struct weir_term){weir_base_of(pointer), 1}));
  foreach_item (term, offset.terms) {
    struct weir_induction induction;
    int64_t step = 0;
    if (!is_defined_in(flow, loop, term.index))
      continue;
    if (!weir_find_induction(ir, flow, term.index, &induction) || induction.loop != loop ||
        !weir_constant_step(&induction, &step))
      return false;
    sum += (uint64_t)step * (uint64_t)term.scale;
  }
  *bytes = (int64_t)sum;
  return true;
}

/* Classifies an access whose offsets are known. */
static void fit_window(struct weir_access *access, unsigned lanes) {
  const int64_t *offsets = access->offsets;
  access->kind = WEIR_STRIDED;
  int64_t size = access->size;
  int64_t reach = (int64_t)MAX_SPREAD * lanes * access->components * size;
  int64_t least = 0;
  int64_t most = 0;
  bool in_order = true;
  for (unsigned lane = 0; lane < lanes; lane++) {
    if (offsets[lane] % size || offsets[lane] < -reach || offsets[lane] > reach)
      return;
    least = offsets[lane] < least ? offsets[lane] : least;
    most = offsets[lane] > most ? offsets[lane] : most;
    in_order &= offsets[lane] == size * lane * access->components;
  }
  if (most - least >= reach || (!in_order && most - least >= WEIR_MEMORY_PADDING / 4))
    return;
  access->kind = in_order ? WEIR_CONTIGUOUS : WEIR_PERMUTED;
  access->span = (unsigned)((most - least) / size) + access->components;
  access->before = (unsigned)(-least / size);
  for (unsigned lane = 0; lane < lanes; lane++)
    access->position[lane] = (unsigned)((offsets[lane] - least) / size);
}

/* Starts a strided window where the records do. Then it is aligned if they are, and a store does
 * not overlap the next vector's load, which would have to wait for it. */
static void align_window(struct weir_ir *ir, LLVMValueRef address, int64_t stride, unsigned lanes,
                         struct weir_access *access) {
  if (access->kind != WEIR_PERMUTED || stride <= 0 || !is_power_of_two((uint64_t)stride) ||
      weir_object_kind(weir_base_of(address)) != WEIR_OWNED_OBJECT)
    return;
  unsigned field =
      (unsigned)(weir_expand_offset(ir, address).constant & (stride - 1)) / access->size;
  if ((field + access->components) * access->size > stride)
    return;
  access->before += field;
  access->span += field;
  for (unsigned lane = 0; lane < lanes; lane++)
    access->position[lane] += field;
}

static bool fit_segments(const struct weir_shapes *shapes, LLVMValueRef address,
                         struct weir_access *access) {
  if (!shapes->in_row || access->components > 1 || !is_in_small_object(address))
    return false;
  struct weir_shape shape = weir_shape_of(shapes->in_row, address);
  access->segment = shapes->in_row->bundle.lanes;
  access->is_broadcast = shape.kind == WEIR_UNIFORM;
  return access->is_broadcast || (shape.kind == WEIR_LINEAR && shape.stride == access->size);
}

static void classify_address(struct weir_ir *ir, const struct weir_shapes *shapes,
                             LLVMValueRef instruction, struct weir_access *access) {
  LLVMValueRef address = weir_address(instruction);
  struct weir_shape shape = weir_shape_of(shapes, address);
  unsigned lanes = shapes->bundle.lanes;
  int64_t *offsets = access->offsets;
  access->kind = WEIR_GATHERED;
  if (shape.kind == WEIR_LINEAR && (shape.bits == 64 || is_in_small_object(address))) {
    for (unsigned lane = 0; lane < lanes; lane++)
      offsets[lane] = (int64_t)((uint64_t)shape.stride * lane);
    fit_window(access, lanes);
    align_window(ir, address, shape.stride, lanes, access);
  } else if (shape.kind == WEIR_LINEAR) {
    if (shape.stride == (int64_t)access->size * access->components)
      access->kind = WEIR_TESTED;
  } else if (shape.kind == WEIR_IRREGULAR) {
    int64_t reach = (int64_t)lanes * access->size * access->components;
    if (LLVMIsALoadInst(instruction) && reach < WEIR_GUESSED_BYTES)
      reach = WEIR_GUESSED_BYTES;
    enum weir_pattern pattern = is_in_small_object(address)
                                    ? weir_find_pattern(ir, shapes, address, reach, offsets)
                                    : WEIR_NO_PATTERN;
    if (pattern == WEIR_REPEATED_PATTERN)
      fit_window(access, lanes);
    else if (fit_segments(shapes, address, access))
      access->kind = WEIR_SEGMENTED;
    else if (!pattern && !shapes->bundle.spanned[0] && !has_unknown_stride(shapes, address, 8))
      access->kind = WEIR_TESTED;
  } else if (is_in_small_object(address) &&
             may_be_contiguous(ir, shapes, address, access->size * access->components)) {
    access->kind = WEIR_TESTED;
  }
  if (access->kind == WEIR_TESTED && shape.kind != WEIR_LINEAR &&
      likely_distance(ir, shapes, address) > MAX_SPREAD * access->size * access->components)
    access->kind = WEIR_GATHERED;
}

struct weir_access *weir_classify_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                         LLVMValueRef instruction) {
  struct weir_access *access = weir_new(ir->pool, struct weir_access, 1);
  access->kind = WEIR_SERIAL;
  access->components = 1;
  if (!weir_is_plain_access(instruction))
    return access;
  access->components = components_of(weir_accessed_type(instruction));
  access->type = component_type(weir_accessed_type(instruction));
  access->size = (unsigned)size_of(ir, access->type);
  if (weir_shape_of(shapes, weir_address(instruction)).kind == WEIR_UNIFORM)
    access->kind = WEIR_UNIFORM_ACCESS;
  else if (access->size && access->size <= 8 &&
           LLVMSizeOfTypeInBits(ir->layout, access->type) == 8ULL * access->size)
    classify_address(ir, shapes, instruction, access);
  weir_choose_window(ir, shapes, instruction, access);
  return access;
}
