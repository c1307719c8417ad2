/* Splits OpenCL's vectors into their components, so that each can have a vector of lanes.
 *
 * LLVM's scalarizer does most of it. It leaves bit casts that change the number of elements, and
 * reductions; both become shifts and scalar operations here. Clean-up would form such casts again,
 * so they are also split after it. */
#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/prepare/prepare.h"

#define SCALARIZER "scalarizer<load-store;variable-insert-extract>"

static unsigned element_bits(struct weir_ir *ir, LLVMTypeRef type) {
  return (unsigned)LLVMSizeOfTypeInBits(ir->layout, component_type(type));
}

static LLVMValueRef element(struct weir_ir *ir, LLVMValueRef value, unsigned index) {
  if (kind_of(value) != LLVMVectorTypeKind)
    return value;
  return LLVMBuildExtractElement(ir->builder, value, integer(ir->i32, index), "");
}

/* The bits first to first + count - 1 of a value, little-endian. */
static LLVMValueRef bits_of(struct weir_ir *ir, LLVMValueRef value, unsigned first,
                            unsigned count) {
  unsigned size = element_bits(ir, LLVMTypeOf(value));
  LLVMTypeRef piece_type = LLVMIntTypeInContext(ir->context, size);
  LLVMTypeRef type = LLVMIntTypeInContext(ir->context, count);
  LLVMValueRef result = NULL;
  for (unsigned at = first; at < first + count; at += size - at % size) {
    LLVMValueRef piece = element(ir, value, at / size);
    /* The fourth element of a 3-vector is poison, and must not spoil its neighbours. */
    piece = LLVMBuildBitCast(ir->builder, LLVMBuildFreeze(ir->builder, piece, ""), piece_type, "");
    piece = resize(ir, binary(ir, LLVMLShr, piece, integer(piece_type, at % size)), type);
    piece = binary(ir, LLVMShl, piece, integer(type, at - first));
    result = result ? binary(ir, LLVMOr, result, piece) : piece;
  }
  return result;
}

static LLVMValueRef split_cast(struct weir_ir *ir, LLVMValueRef cast) {
  LLVMTypeRef type = LLVMTypeOf(cast);
  unsigned size = element_bits(ir, type);
  LLVMValueRef result = LLVMGetPoison(type);
  for (unsigned i = 0; i < components_of(type); i++) {
    LLVMValueRef piece = bits_of(ir, operand(cast, 0), i * size, size);
    piece = LLVMBuildBitCast(ir->builder, piece, component_type(type), "");
    result = kind_of(cast) == LLVMVectorTypeKind
                 ? LLVMBuildInsertElement(ir->builder, result, piece, integer(ir->i32, i), "")
                 : piece;
  }
  return result;
}

static LLVMOpcode reduction_opcode(LLVMValueRef call) {
  static const struct {
    const char *prefix;
    LLVMOpcode opcode;
  } reductions[] = {
      {"llvm.vector.reduce.add.", LLVMAdd}, {"llvm.vector.reduce.mul.", LLVMMul},
      {"llvm.vector.reduce.and.", LLVMAnd}, {"llvm.vector.reduce.or.", LLVMOr},
      {"llvm.vector.reduce.xor.", LLVMXor},
  };
  for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++)
    if (weir_calls_family(call, reductions[i].prefix))
      return reductions[i].opcode;
  return 0;
}

static LLVMValueRef split_reduction(struct weir_ir *ir, LLVMValueRef call) {
  LLVMValueRef vector = operand(call, 0);
  LLVMValueRef result = element(ir, vector, 0);
  for (unsigned i = 1; i < components_of(LLVMTypeOf(vector)); i++)
    result = binary(ir, reduction_opcode(call), result, element(ir, vector, i));
  return result;
}

static bool split_leftovers(struct weir_ir *ir, LLVMValueRef function) {
  bool has_vectors = false;
  foreach_value (instruction, weir_instructions(ir, function)) {
    foreach_operand (i, instruction)
      has_vectors |= kind_of(operand(instruction, i)) == LLVMVectorTypeKind;
    has_vectors |= kind_of(instruction) == LLVMVectorTypeKind;
    if (has_opcode(instruction, LLVMBitCast) &&
        components_of(LLVMTypeOf(instruction)) !=
            components_of(LLVMTypeOf(operand(instruction, 0)))) {
      build_before(ir, instruction);
      weir_replace(instruction, split_cast(ir, instruction));
    } else if (reduction_opcode(instruction)) {
      build_before(ir, instruction);
      weir_replace(instruction, split_reduction(ir, instruction));
    }
  }
  return has_vectors;
}

static void scalarise(struct weir_unit *unit, LLVMValueRef function) {
  if (split_leftovers(unit->ir, function))
    weir_optimise(unit, function, SCALARIZER ",instsimplify,adce");
}

static void clean_up(struct weir_unit *unit, LLVMValueRef function) {
  weir_optimise(unit, function, "early-cse<memssa>," WEIR_COMBINE ",simplifycfg,adce");
}

void weir_scalarise(struct weir_unit *unit, LLVMValueRef function) {
  scalarise(unit, function);
  clean_up(unit, function);
  scalarise(unit, function);
}

static void split_in(struct weir_unit *unit, LLVMValueRef function) {
  bool has_lanes = unit->method == WEIR_METHOD_SIMD && group_items(unit) != 1;
  if (has_lanes)
    weir_expand_copies(unit->ir, function);
  bool splits = has_lanes && (function != unit->kernel || !weir_vectors_are_better_whole(unit));
  if (splits)
    scalarise(unit, function);
  if (!unit->optimise)
    return;
  clean_up(unit, function);
  if (splits || (has_lanes && weir_has_serial_vectors(unit->ir, function)))
    scalarise(unit, function);
}

void weir_split_vectors(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL))
    split_in(unit, function);
}
