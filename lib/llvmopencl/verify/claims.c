#include "llvmopencl/verify/claims.h"

#include "llvmopencl/unit/remarks.h"

#include <unistd.h>

/* The words that are noted of the running group. */
enum {
  FIRST_ID = 0,
  SIZE = 3,
  NOTED_WORDS = 6
};

LLVMValueRef weir_claim_text(struct weir_unit *unit, LLVMValueRef subject, const char *claim) {
  struct weir_pool *pool = unit->ir->pool;
  const char *name = weir_variable_of(unit, subject);
  if (*name)
    name = weir_format(pool, "'%s'", name);
  else if (weir_address(subject))
    name = weir_format(pool, "the access to '%s'", weir_describe_memory(unit->ir, subject));
  else
    name = LLVMIsATerminatorInst(subject) ? "the flow" : "a temporary";
  /* A phi, or what has been hoisted, has no line of its own. */
  unsigned line = 0;
  for (LLVMValueRef at = subject; at && !line; at = LLVMGetNextInstruction(at))
    line = weir_line_of(at);
  const char *text =
      weir_format(pool, "kernel '%s', line %u: %s %s", unit->name, line, name, claim);
  return LLVMBuildGlobalString(unit->ir->builder, text, "claim");
}

static LLVMValueRef as_bits(struct weir_ir *ir, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeRef bits = LLVMIntTypeInContext(
      ir->context, (unsigned)LLVMSizeOfTypeInBits(ir->layout, component_type(type)));
  bits = is_vector(type) ? LLVMVectorType(bits, components_of(type)) : bits;
  bool is_pointer = LLVMGetTypeKind(component_type(type)) == LLVMPointerTypeKind;
  return LLVMBuildCast(ir->builder, is_pointer ? LLVMPtrToInt : LLVMBitCast, value, bits, "");
}

LLVMValueRef weir_bits_differ(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  LLVMValueRef left = as_bits(ir, first);
  return LLVMBuildFreeze(ir->builder, compare(ir, LLVMIntNE, left, as_bits(ir, second)), "");
}

void weir_claim_equal(struct weir_unit *unit, LLVMValueRef first, LLVMValueRef second,
                      LLVMValueRef text) {
  struct weir_ir *ir = unit->ir;
  if (kind_of(first) == LLVMStructTypeKind || kind_of(first) == LLVMArrayTypeKind)
    return;
  LLVMValueRef differ = weir_bits_differ(ir, first, second);
  for (unsigned i = 0; i < components_of(LLVMTypeOf(differ)); i++) {
    LLVMValueRef wrong = kind_of(differ) == LLVMVectorTypeKind
                             ? LLVMBuildExtractElement(ir->builder, differ, integer(ir->i32, i), "")
                             : differ;
    weir_call_primitive(ir, WEIR_CLAIM, (LLVMValueRef[]){wrong, text}, 2);
  }
}

static LLVMValueRef noted_word(struct weir_ir *ir, unsigned index) {
  LLVMValueRef address = weir_thread_variable(ir, "weir.group", NOTED_WORDS * sizeof(uint64_t));
  return weir_add_constant(ir, address, (int64_t)(index * sizeof(uint64_t)));
}

void weir_note_group(struct weir_unit *unit, const LLVMValueRef first[3],
                     const LLVMValueRef size[3]) {
  struct weir_ir *ir = unit->ir;
  for (unsigned d = 0; d < 3; d++) {
    weir_store(ir, first[d], noted_word(ir, FIRST_ID + d), 8);
    weir_store(ir, size[d], noted_word(ir, SIZE + d), 8);
  }
}

/* Where a vector spans rows, a lane's x carries into y and z. */
static void write_report(struct weir_unit *unit, struct weir_ir *ir, LLVMValueRef report) {
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, report, "entry"));
  LLVMValueRef format = LLVMBuildGlobalString(
      ir->builder, "weir: false claim in %s, in work-item (%lu, %lu, %lu)\n", "claim");
  LLVMValueRef printed[6] = {integer(ir->i32, STDERR_FILENO), format, LLVMGetParam(report, 1)};
  LLVMValueRef carry = weir_call_intrinsic(
      ir, "llvm.cttz", ir->i64, (LLVMValueRef[]){LLVMGetParam(report, 0), integer(ir->i1, 0)}, 2);
  for (unsigned axis = 0; axis < 3; axis++) {
    unsigned d = unit->geometry.dimension[axis];
    LLVMValueRef size = weir_load(ir, ir->i64, noted_word(ir, SIZE + d), 8);
    LLVMValueRef id =
        binary(ir, LLVMAdd, carry, resize(ir, LLVMGetParam(report, 2 + axis), ir->i64));
    LLVMValueRef first = weir_load(ir, ir->i64, noted_word(ir, FIRST_ID + d), 8);
    printed[3 + d] = binary(ir, LLVMAdd, first, weir_build_division(ir, LLVMURem, id, size));
    carry = weir_build_division(ir, LLVMUDiv, id, size);
  }
  LLVMTypeRef type = LLVMFunctionType(ir->i32, (LLVMTypeRef[]){ir->i32, ir->pointer}, 2, true);
  LLVMBuildCall2(ir->builder, type, LLVMAddFunction(ir->module, "dprintf", type), printed, 6, "");
  weir_call(ir, weir_declare(ir, "abort", ir->none, NULL, 0), NULL);
  LLVMBuildUnreachable(ir->builder);
}

static LLVMValueRef report_function(struct weir_unit *unit, weir_values parameters) {
  static const char name[] = "weir.false_claim";
  LLVMValueRef report = LLVMGetNamedFunction(unit->ir->module, name);
  if (report)
    return report;
  struct weir_ir ir;
  weir_open_ir(&ir, unit->ir->pool, unit->ir->module);
  report = weir_new_function(&ir, name, ir.none, parameters);
  weir_remove_attribute(report, LLVMAttributeFunctionIndex, "alwaysinline");
  weir_add_function_attribute(&ir, report, "cold");
  weir_add_function_attribute(&ir, report, "noreturn");
  write_report(unit, &ir, report);
  weir_close_ir(&ir);
  return report;
}

void weir_fail_lanes(struct weir_unit *unit, LLVMValueRef wrong, LLVMValueRef text,
                     const LLVMValueRef ids[3]) {
  struct weir_ir *ir = unit->ir;
  LLVMBasicBlockRef holds = weir_new_block(ir, "holds");
  LLVMBasicBlockRef fails = weir_new_block(ir, "fails");
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, wrong, ""), holds, fails);
  build_in(ir, fails);
  LLVMValueRef arguments[] = {resize(ir, wrong, ir->i64), text, ids[0], ids[1], ids[2]};
  weir_call(ir, report_function(unit, (weir_values){.at = arguments, .count = 5}), arguments);
  LLVMBuildUnreachable(ir->builder);
  build_in(ir, holds);
}

void weir_expand_claims(struct weir_unit *unit, LLVMValueRef function) {
  struct weir_ir *ir = unit->ir;
  const LLVMValueRef ids[] = {LLVMGetParam(function, WEIR_X), LLVMGetParam(function, WEIR_Y),
                              LLVMGetParam(function, WEIR_Z)};
  foreach_value (claim, weir_instructions(ir, function)) {
    if (!calls(claim, WEIR_CLAIM))
      continue;
    LLVMBasicBlockRef rest = weir_open_before(ir, claim);
    weir_fail_lanes(unit, operand(claim, 0), operand(claim, 1), ids);
    weir_close_before(ir, rest);
    LLVMInstructionEraseFromParent(claim);
  }
}
