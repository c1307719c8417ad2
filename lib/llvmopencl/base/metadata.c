/* Reads and writes named metadata of functions and variables. */
#include "llvmopencl/base/metadata.h"

#include "llvmopencl/base/ir.h"

LLVMValueRef weir_attached_value(LLVMValueRef global, const char *name, unsigned index) {
  unsigned kind = metadata_kind(LLVMGetValueContext(global), name);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  LLVMValueRef node = NULL;
  for (unsigned i = 0; i < count; i++)
    if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
      node = LLVMMetadataAsValue(LLVMGetValueContext(global),
                                 LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return node ? LLVMGetOperand(node, index) : NULL;
}

void weir_attach_value(LLVMValueRef global, const char *name, LLVMValueRef value) {
  LLVMMetadataRef part = LLVMValueAsMetadata(value);
  LLVMGlobalSetMetadata(global, metadata_kind(LLVMGetValueContext(global), name),
                        LLVMMDNodeInContext2(LLVMGetValueContext(global), &part, 1));
}
