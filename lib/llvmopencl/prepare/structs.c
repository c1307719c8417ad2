/* A struct of parameters is often handed down by value, from the kernel to each function. Where no
 * one changes it, all read the kernel's own. Left to LLVM, the copies would be cut into pieces, and
 * one that is indexed would then be made by every work-item. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/base/arguments.h"
#include "llvmopencl/prepare/prepare.h"

#include <sys/param.h>

struct uses {
  weir_values copies;  /* the memcpys that read it */
  weir_values markers; /* of its lifetime */
  unsigned align;      /* the most that any read counts on */
};

/* Whether all that is done through a pointer is to read, apart from the memcpy `filling`. */
static bool is_only_read(struct weir_ir *ir, LLVMValueRef object, LLVMValueRef filling,
                         struct uses *uses) {
  weir_values pointers = {0};
  weir_push(ir->pool, pointers, object);
  foreach_item (pointer, pointers) {
    foreach_use (use, pointer) {
      LLVMValueRef user = LLVMGetUser(use);
      if (weir_pointer_before(user) == pointer)
        weir_push(ir->pool, pointers, user);
      else if (weir_calls_family(user, "llvm.lifetime."))
        weir_push(ir->pool, uses->markers, user);
      else if (LLVMIsAMemCpyInst(user) && operand(user, 0) != pointer)
        weir_push(ir->pool, uses->copies, user);
      else if (LLVMIsALoadInst(user) && weir_is_simple_access(user))
        uses->align = MAX(uses->align, LLVMGetAlignment(user));
      else if (user != filling)
        return false;
    }
  }
  foreach_item (copy, uses->copies)
    uses->align = MAX(uses->align, weir_argument_alignment(copy, 1));
  return true;
}

/* Puts the part of the argument that a memcpy reads in the place of the variable that it fills. */
static void forward(struct weir_ir *ir, LLVMValueRef argument, LLVMValueRef copy,
                    weir_values *copies) {
  LLVMValueRef variable = operand(copy, 0);
  struct weir_offset offset = weir_offset_of(ir, operand(copy, 1));
  struct uses uses = {.align = 1};
  int64_t bytes = 0, count = 0;
  if (!LLVMIsAAllocaInst(variable) || offset.terms.count || !LLVMIsNull(operand(copy, 3)) ||
      !weir_is_integer(operand(copy, 2), &bytes) ||
      !weir_is_integer(operand(variable, 0), &count) || count != 1 ||
      size_of(ir, LLVMGetAllocatedType(variable)) != (uint64_t)bytes)
    return;
  if (!is_only_read(ir, variable, copy, &uses) ||
      weir_struct_alignment(ir, argument) < uses.align || offset.constant % uses.align)
    return;
  LLVMInstructionEraseFromParent(copy);
  foreach_item (marker, uses.markers)
    LLVMInstructionEraseFromParent(marker);
  build_before(ir, variable);
  weir_replace(variable, weir_add_constant(ir, argument, offset.constant));
  foreach_item (next, uses.copies)
    weir_push(ir->pool, *copies, next);
}

void weir_forward_structs(struct weir_unit *unit) {
  bool is_promoted = false;
  for (unsigned i = 0; unit->optimise && i < LLVMCountParams(unit->kernel); i++) {
    LLVMValueRef argument = LLVMGetParam(unit->kernel, i);
    if (!weir_struct_passed(argument))
      continue;
    /* Pointers to the copies are in variables too. */
    if (!is_promoted)
      weir_optimise(unit, unit->kernel, "mem2reg");
    is_promoted = true;
    struct uses uses = {0};
    if (is_only_read(unit->ir, argument, NULL, &uses))
      foreach_item (copy, uses.copies)
        forward(unit->ir, argument, copy, &uses.copies);
  }
}
