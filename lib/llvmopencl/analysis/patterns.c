/* Finds the pattern in which a vector's lanes access memory, by computing the address for every x
 * of a row. `t[x ^ 4]` and `t[2 * x - (x & 3)]` follow no stride, yet every vector has its lanes at
 * the same distances from its first. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/primitives.h"

#include <stdlib.h>

enum {
  MAX_DEPTH = 24
};

/* A value at each x, sign-extended. If `shifted`, it is known only up to an amount that all lanes
 * of a vector share, and only in its low 32 bits. */
struct table {
  bool shifted;
  int64_t at[];
};

struct evaluator {
  struct weir_ir *ir;
  const struct weir_shapes *shapes;
  unsigned length;
  struct weir_map tables; /* from a value to its table, or to the evaluator if it has none */
};

static uint64_t as_unsigned(int64_t value, unsigned width) {
  return width >= 64 ? (uint64_t)value : (uint64_t)value & ((UINT64_C(1) << width) - 1);
}

/* The operation, if it is one that an unknown shift passes through; else 0. */
static LLVMOpcode additive_opcode(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (width_of(instruction) < 32 || width_of(operand(instruction, 0)) < 32)
    return 0;
  bool scales = (opcode == LLVMMul || opcode == LLVMShl) && LLVMIsConstant(operand(instruction, 1));
  return scales || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMSExt ||
                 opcode == LLVMZExt || opcode == LLVMTrunc
             ? opcode
             : 0;
}

/* Returns false for an operation that is not followed, or that has no defined result. */
static bool apply(LLVMOpcode opcode, unsigned width, int64_t left, int64_t right,
                  uint64_t *result) {
  uint64_t a = as_unsigned(left, width);
  uint64_t b = as_unsigned(right, width);
  bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
  bool divides = opcode == LLVMUDiv || opcode == LLVMURem || is_signed_division(opcode);
  if ((shifts && b >= width) || (divides && right <= 0))
    return false;
  /* clang-format off */
  switch (opcode) {
  case LLVMAdd: *result = a + b; break;
  case LLVMSub: *result = a - b; break;
  case LLVMMul: *result = a * b; break;
  case LLVMAnd: *result = a & b; break;
  case LLVMOr: *result = a | b; break;
  case LLVMXor: *result = a ^ b; break;
  case LLVMShl: *result = a << b; break;
  case LLVMLShr: *result = a >> b; break;
  case LLVMAShr: *result = (uint64_t)(left >> b); break;
  case LLVMUDiv: *result = a / b; break;
  case LLVMURem: *result = a % b; break;
  case LLVMSDiv: *result = (uint64_t)(left / right); break;
  case LLVMSRem: *result = (uint64_t)(left % right); break;
  case LLVMSExt: *result = (uint64_t)left; break;
  case LLVMZExt: case LLVMTrunc: *result = a; break;
  default: return false;
  }
  /* clang-format on */
  return true;
}

static struct table *new_table(struct evaluator *e) {
  return weir_allocate(e->ir->pool, 1, sizeof(struct table) + e->length * sizeof(int64_t));
}

static unsigned id_at(struct weir_bundle bundle, unsigned id, unsigned position) {
  if (!bundle.spanned[0])
    return position;
  for (unsigned before = 0; before < id; before++)
    position /= bundle.spanned[before];
  return id == WEIR_Z ? position : position % bundle.spanned[id];
}

static const struct table *evaluate(struct evaluator *e, LLVMValueRef value, unsigned depth);

static struct table *compute(struct evaluator *e, LLVMValueRef instruction, unsigned depth) {
  if (!LLVMIsABinaryOperator(instruction) && !LLVMIsACastInst(instruction))
    return NULL;
  const struct table *left = evaluate(e, operand(instruction, 0), depth);
  const struct table *right = left && LLVMIsABinaryOperator(instruction)
                                  ? evaluate(e, operand(instruction, 1), depth)
                                  : left;
  LLVMOpcode additive = additive_opcode(instruction);
  if (!right || ((left->shifted || right->shifted) && !additive))
    return NULL;
  struct table *table = new_table(e);
  table->shifted = left->shifted || right->shifted;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  for (unsigned x = 0; x < e->length; x++) {
    uint64_t result = 0;
    if (!apply(opcode, width_of(operand(instruction, 0)), left->at[x], right->at[x], &result))
      return NULL;
    table->at[x] = sign_extend(result, width_of(instruction));
  }
  return table;
}

static const struct table *evaluate(struct evaluator *e, LLVMValueRef value, unsigned depth) {
  void *known = weir_get(&e->tables, value);
  if (known)
    return known == e ? NULL : known;
  if (!depth || kind_of(value) != LLVMIntegerTypeKind || width_of(value) > 64)
    return NULL;
  int64_t constant = 0;
  struct weir_bundle bundle = e->shapes->bundle;
  unsigned id = LLVMIsAArgument(value) ? weir_parameter_index(value) : WEIR_ID_COUNT;
  bool is_id = bundle.spanned[0] ? id <= WEIR_Z : id == bundle.axis;
  struct table *table = NULL;
  if (is_id || weir_is_integer(value, &constant)) {
    table = new_table(e);
    for (unsigned x = 0; x < e->length; x++)
      table->at[x] = is_id ? id_at(bundle, id, x) : constant;
  } else {
    table = compute(e, value, depth - 1);
  }
  struct weir_shape shape = weir_shape_of(e->shapes, value);
  if (!table && shape.kind <= WEIR_LINEAR && width_of(value) >= 32) {
    table = new_table(e);
    table->shifted = true;
    for (unsigned x = 0; x < e->length; x++)
      table->at[x] = (int64_t)((uint64_t)shape.stride * x);
  }
  weir_put(e->ir->pool, &e->tables, value, table ? (void *)table : (void *)e);
  return table;
}

/* Whether the lanes of most vectors lie at least that many bytes apart. */
static bool is_spread(const uint64_t *bytes, unsigned length, unsigned lanes, int64_t reach) {
  unsigned spread = 0;
  for (unsigned x = 0; x < length; x += lanes) {
    bool is_far = false;
    for (unsigned lane = 1; lane < lanes; lane++)
      is_far |= llabs(sign_extend(bytes[x + lane] - bytes[x], 32)) >= reach;
    spread += is_far;
  }
  return 2 * spread * lanes > length;
}

enum weir_pattern weir_find_pattern(struct weir_ir *ir, const struct weir_shapes *shapes,
                                    LLVMValueRef pointer, int64_t reach, int64_t *offsets) {
  unsigned lanes = shapes->bundle.lanes;
  if (!shapes->bundle.row)
    return WEIR_NO_PATTERN;
  struct weir_pool scratch = {0};
  struct weir_ir local = *ir;
  local.pool = &scratch;
  struct evaluator e = {&local, shapes, (unsigned)round_up(shapes->bundle.row, lanes), {0}};
  struct weir_offset offset = weir_offset_of(&local, pointer);
  uint64_t *bytes = weir_new(&scratch, uint64_t, e.length);
  bool found = true;
  foreach_item (term, offset.terms) {
    const struct table *table = evaluate(&e, term.index, MAX_DEPTH);
    found &= table != NULL;
    for (unsigned x = 0; table && x < e.length; x++)
      bytes[x] += (uint64_t)table->at[x] * (uint64_t)term.scale;
  }
  bool is_scattered = found && is_spread(bytes, e.length, lanes, reach);
  for (unsigned x = 0; found && x < e.length; x++) {
    int64_t distance = sign_extend(bytes[x] - bytes[x - x % lanes], 32);
    if (x < lanes)
      offsets[x] = distance;
    found = offsets[x % lanes] == distance;
  }
  weir_free_pool(&scratch);
  return found ? WEIR_REPEATED_PATTERN : is_scattered ? WEIR_SPREAD_PATTERN : WEIR_NO_PATTERN;
}
