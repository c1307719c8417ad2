/* Lowers each claim of alignment to that of one component, unless more can be proved:
 *
 *   load <8 x float>, ptr %p, align 32    =>    load <8 x float>, ptr %p, align 4
 *
 * OpenCL C aligns a vector to its size (6.3.5), but programs read arrays of scalars through vector
 * pointers, and hosts pass memory from malloc. An aligned move would fault there. */
#include "llvmopencl/library/alignment.h"

#include "llvmopencl/base/ir.h"
#include "llvmopencl/bridge/module.h"

enum {
  WIDEST_COMPONENT = 8
};

static unsigned component_alignment(LLVMModuleRef module, LLVMTypeRef type) {
  unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), component_type(type));
  return natural < WIDEST_COMPONENT ? natural : WIDEST_COMPONENT;
}

static unsigned relaxed(LLVMModuleRef module, LLVMValueRef pointer, unsigned claimed,
                        unsigned assumed) {
  if (claimed <= assumed)
    return claimed;
  unsigned known = weir_llvm_known_alignment(module, pointer);
  return known >= claimed ? claimed : known > assumed ? known : assumed;
}

static void relax_access(LLVMModuleRef module, LLVMValueRef access) {
  LLVMSetMetadata(access, metadata_kind(LLVMGetModuleContext(module), "align"), NULL);
  if (!LLVMIsAtomic(access))
    LLVMSetAlignment(access, relaxed(module, weir_address(access), LLVMGetAlignment(access),
                                     component_alignment(module, weir_accessed_type(access))));
}

static void relax_copy(LLVMModuleRef module, LLVMValueRef call) {
  for (unsigned i = 0; i < 2; i++) {
    LLVMAttributeRef claim = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("align"));
    if (claim)
      LLVMSetInstrParamAlignment(call, i + 1,
                                 relaxed(module, operand(call, i),
                                         (unsigned)LLVMGetEnumAttributeValue(claim),
                                         WIDEST_COMPONENT));
  }
}

/* The alignment of a `byval` parameter is that of the callee's own copy. */
static void relax_signature(LLVMValueRef owner, unsigned parameters) {
  for (unsigned i = LLVMAttributeReturnIndex; i <= parameters; i++) {
    bool is_copied = LLVMIsAFunction(owner)
                         ? LLVMGetEnumAttributeAtIndex(owner, i, attribute_kind("byval"))
                         : LLVMGetCallSiteEnumAttribute(owner, i, attribute_kind("byval"));
    if (!is_copied)
      weir_remove_attribute(owner, i, "align");
  }
}

static void relax_instruction(LLVMModuleRef module, LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    relax_access(module, instruction);
  else if (LLVMIsAMemIntrinsic(instruction))
    relax_copy(module, instruction);
  else if (LLVMIsACallInst(instruction))
    relax_signature(instruction, LLVMGetNumArgOperands(instruction));
}

void weir_relax_alignment(LLVMModuleRef module) {
  foreach_function (function, module)
    relax_signature(function, LLVMCountParams(function));
  foreach_function (function, module)
    foreach_block (block, function)
      foreach_instruction (instruction, block)
        relax_instruction(module, instruction);
}
