/* Reads and writes named metadata of functions and variables. */
#include "llvmopencl/frontend/metadata.h"

#include <llvm-c/Core.h>
#include <string.h>

static LLVMContextRef context_of(LLVMValueRef global) {
  return LLVMGetTypeContext(LLVMTypeOf(global));
}

static unsigned kind_of(LLVMValueRef global, const char *name) {
  return LLVMGetMDKindIDInContext(context_of(global), name, (unsigned)strlen(name));
}

LLVMValueRef weir_attached_value(LLVMValueRef global, const char *name, unsigned index) {
  unsigned kind = kind_of(global, name);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  LLVMValueRef node = NULL;
  for (unsigned i = 0; i < count; i++)
    if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
      node =
          LLVMMetadataAsValue(context_of(global), LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return node ? LLVMGetOperand(node, index) : NULL;
}

void weir_attach_value(LLVMValueRef global, const char *name, LLVMValueRef value) {
  LLVMMetadataRef operand = LLVMValueAsMetadata(value);
  LLVMGlobalSetMetadata(global, kind_of(global, name),
                        LLVMMDNodeInContext2(context_of(global), &operand, 1));
}
