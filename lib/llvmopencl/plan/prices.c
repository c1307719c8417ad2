#include "llvmopencl/plan/prices.h"

#include <math.h>

/* These differ little among the processors of the last ten years. */
static const double INTEGER_LATENCY = 1;
static const double VECTOR_INTEGER_LATENCY = 1.5;
static const double MULTIPLY_LATENCY = 3;
static const double REAL_LATENCY = 3.5;
static const double DIVISION_LATENCY = 13;
static const double LOAD_LATENCY = 5;
static const double VECTOR_LOAD_LATENCY = 8;
static const double GATHER_LATENCY = 32;
static const double MATH = 7.5;
static const double MATH_LATENCY = 55;
static const double CALL = 25;
static const double LOCKED = 15;
static const double SCALAR_LOAD = 0.5;
static const double SCALAR_STORE = 0.8;
/* How often the lanes of a gather do not fit its window. */
static const double NEIGHBOUR_MISSES = 0.2;
static const double TABLE_MISSES = 0.6;
/* For finding and testing a window. */
static const double WINDOW_TEST = 2;

static unsigned register_bytes(const struct weir_unit *unit) {
  return unit->job->target->vector_bits / 8;
}

unsigned weir_registers_for(const struct weir_unit *unit, LLVMValueRef value, unsigned lanes) {
  if (kind_of(value) == LLVMVoidTypeKind || LLVMIsACmpInst(value))
    value = weir_operand_count(value) ? operand(value, 0) : value;
  uint64_t bytes = LLVMTypeIsSized(LLVMTypeOf(value)) ? size_of(unit->ir, LLVMTypeOf(value)) : 0;
  /* Masks are as wide as words, and addresses are mostly narrowed to them. */
  if (width_of(value) == 1 || kind_of(value) == LLVMPointerTypeKind)
    bytes = 4;
  return (unsigned)((lanes * bytes + register_bytes(unit) - 1) / register_bytes(unit));
}

bool weir_is_real(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(component_type(LLVMTypeOf(value)));
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static bool is_free(LLVMValueRef instruction) {
  return LLVMIsAPHINode(instruction) || weir_pointer_before(instruction) ||
         LLVMIsATerminatorInst(instruction) || has_opcode(instruction, LLVMFreeze) ||
         has_opcode(instruction, LLVMBitCast) || calls(instruction, WEIR_PRESENT) ||
         calls(instruction, WEIR_CLAIM);
}

bool weir_divides(LLVMValueRef instruction) {
  return calls(instruction, WEIR_DIVIDE) || has_opcode(instruction, LLVMFDiv) ||
         weir_calls_family(instruction, "llvm.sqrt.");
}

static bool is_real_call(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) && !weir_called_intrinsic(instruction) &&
         !weir_primitive_called(instruction);
}

static struct weir_price arithmetic_price(const struct weir_costs *cost, LLVMValueRef instruction,
                                          double operation) {
  if (is_free(instruction))
    return (struct weir_price){0, 0};
  /* Only a large function stays a call. */
  if (weir_called_body(instruction))
    return (struct weir_price){10 * CALL, 0};
  if (calls(instruction, WEIR_MATH))
    return (struct weir_price){MATH, MATH_LATENCY};
  if (is_real_call(instruction))
    return (struct weir_price){CALL, CALL};
  if (weir_divides(instruction))
    return (struct weir_price){cost->division, DIVISION_LATENCY};
  /* By a constant, it is a multiplication and some shifts. */
  if (weir_division_of(instruction))
    return (struct weir_price){6 * operation, 2 * MULTIPLY_LATENCY};
  if (weir_is_real(instruction) && !LLVMIsASelectInst(instruction))
    return (struct weir_price){cost->vector_operation, REAL_LATENCY};
  bool multiplies = has_opcode(instruction, LLVMMul);
  return (struct weir_price){multiplies ? 2 * operation : operation,
                             multiplies ? MULTIPLY_LATENCY : INTEGER_LATENCY};
}

/* Whether this takes a field from one record only to put it in another, or puts it there. Scalar
 * code moves such fields together. */
static bool copies_field(LLVMValueRef instruction) {
  if (LLVMIsAInsertElementInst(instruction))
    return copies_field(operand(instruction, 1));
  LLVMUseRef use = LLVMIsAExtractElementInst(instruction) ? LLVMGetFirstUse(instruction) : NULL;
  return use && !LLVMGetNextUse(use) && LLVMIsAInsertElementInst(LLVMGetUser(use));
}

struct weir_price weir_scalar_price(const struct weir_unit *unit, LLVMValueRef instruction) {
  const struct weir_costs *cost = &unit->job->target->cost;
  if (weir_address(instruction) && LLVMIsAtomic(instruction))
    return weir_is_unlocked(instruction)
               ? (struct weir_price){cost->load + cost->store, LOAD_LATENCY}
               : (struct weir_price){LOCKED, LOCKED};
  unsigned registers = weir_registers_for(unit, instruction, 1);
  if (weir_address(instruction))
    return LLVMIsALoadInst(instruction) ? (struct weir_price){registers * SCALAR_LOAD, LOAD_LATENCY}
                                        : (struct weir_price){registers * SCALAR_STORE, 0};
  if (copies_field(instruction) || (LLVMIsACastInst(instruction) && !weir_is_real(instruction) &&
                                    !weir_is_real(operand(instruction, 0))))
    return (struct weir_price){0, 0};
  struct weir_price price = arithmetic_price(cost, instruction, cost->scalar_operation);
  price.cycles *= registers ? registers : 1;
  return price;
}

struct weir_price weir_vector_price(const struct weir_unit *unit, const struct weir_shapes *shapes,
                                    LLVMValueRef instruction) {
  const struct weir_costs *cost = &unit->job->target->cost;
  unsigned lanes = shapes->bundle.lanes;
  struct weir_price price = weir_scalar_price(unit, instruction);
  if (calls(instruction, WEIR_CLAIM) || has_opcode(instruction, LLVMFence))
    return price;
  if (weir_called_body(instruction) && weir_has_clones(weir_called_body(instruction)))
    return (struct weir_price){2 * price.cycles *
                                   weir_registers_for(unit, operand(instruction, WEIR_X), lanes),
                               price.latency};
  if (weir_is_serial_on_vectors(instruction))
    return (struct weir_price){(price.cycles + 4 * cost->gather) * lanes, GATHER_LATENCY};
  if (has_opcode(instruction, LLVMAtomicRMW) && is_uniform(shapes, weir_address(instruction)))
    return (struct weir_price){price.cycles + 4, price.latency + 4};
  if (weir_touches_memory(instruction) && !is_sub_group_operation(instruction))
    return (struct weir_price){(price.cycles + cost->gather) * lanes,
                               price.latency + GATHER_LATENCY};
  /* A component of a record takes its share of a transposition. */
  if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction)) {
    LLVMValueRef component =
        LLVMIsAExtractElementInst(instruction) ? instruction : operand(instruction, 1);
    return (struct weir_price){2 * cost->shuffle * weir_registers_for(unit, component, lanes), 0};
  }
  price = arithmetic_price(cost, instruction, cost->vector_operation);
  price.cycles *= weir_registers_for(unit, instruction, lanes);
  price.latency = price.latency > 0 ? fmax(price.latency, VECTOR_INTEGER_LATENCY) : 0;
  if (calls(instruction, WEIR_DIVIDE))
    price.cycles = width_of(instruction) == 64 ? lanes * cost->division : 3 * price.cycles;
  return price;
}

struct weir_price weir_access_price(const struct weir_unit *unit, LLVMValueRef instruction,
                                    const struct weir_access *access, unsigned lanes,
                                    bool is_masked) {
  const struct weir_target *target = unit->job->target;
  const struct weir_costs *cost = &target->cost;
  bool stores = has_opcode(instruction, LLVMStore);
  double move = stores ? cost->store : cost->load;
  double masked_move =
      move +
      (stores ? cost->masked_store * fmax(1, (double)lanes / native_lanes(unit)) : cost->load);
  double pieces = weir_registers_for(unit, instruction, 1);
  double scattered = lanes * ((stores ? cost->scatter : cost->gather) + (pieces - 1) * move);
  double registers = weir_registers_for(unit, instruction, lanes);
  struct weir_price price = {registers * (is_masked ? masked_move : move), VECTOR_LOAD_LATENCY};
  unsigned window = weir_window_bytes(target, access, lanes);
  double misses = access->window == WEIR_WHOLE_TABLE  ? 0
                  : access->window == WEIR_FROM_START ? TABLE_MISSES
                                                      : NEIGHBOUR_MISSES;
  if (window)
    return (struct weir_price){WINDOW_TEST +
                                   (double)window / register_bytes(unit) * (move + cost->shuffle) +
                                   misses * scattered,
                               GATHER_LATENCY};
  switch (access->kind) {
  case WEIR_UNIFORM_ACCESS:
    return weir_scalar_price(unit, instruction);
  case WEIR_CONTIGUOUS:
    return price;
  case WEIR_SEGMENTED:
    price.cycles = (price.cycles / registers + 2 * cost->shuffle) * lanes / access->segment;
    return price;
  case WEIR_PERMUTED:
    registers = ceil((double)access->span * access->size / register_bytes(unit));
    price.cycles = registers * (2 * cost->shuffle + (is_masked || stores ? masked_move : move));
    return price;
  case WEIR_STRIDED:
    return (struct weir_price){is_masked ? scattered : lanes * (pieces * move + cost->shuffle / 2),
                               GATHER_LATENCY};
  case WEIR_TESTED:
    /* The longer the vector, the more often the test fails. */
    return (struct weir_price){price.cycles + 1 + scattered * lanes / (3.0 * native_lanes(unit)),
                               GATHER_LATENCY};
  default:
    return (struct weir_price){scattered, GATHER_LATENCY};
  }
}
