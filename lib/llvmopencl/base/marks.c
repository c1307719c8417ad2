#include "llvmopencl/base/marks.h"

#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/ir.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static LLVMValueRef function_holding(LLVMValueRef holder) {
  return LLVMIsAArgument(holder) ? LLVMGetParamParent(holder) : LLVMIsAFunction(holder);
}

static LLVMAttributeIndex index_of(LLVMValueRef holder) {
  return LLVMIsAArgument(holder) ? weir_parameter_index(holder) + 1
                                 : (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
}

void weir_mark(LLVMValueRef holder, const char *key, const char *text) {
  LLVMAddAttributeAtIndex(
      function_holding(holder), index_of(holder),
      LLVMCreateStringAttribute(LLVMGetValueContext(holder), key, strlen(key), text, strlen(text)));
}

void weir_mark_number(LLVMValueRef holder, const char *key, uint64_t number) {
  char text[sizeof "18446744073709551615"];
  snprintf(text, sizeof text, "%" PRIu64, number);
  weir_mark(holder, key, text);
}

void weir_unmark(LLVMValueRef holder, const char *key) {
  LLVMRemoveStringAttributeAtIndex(function_holding(holder), index_of(holder), key, strlen(key));
}

const char *weir_marked(LLVMValueRef holder, const char *key) {
  LLVMValueRef function = function_holding(holder);
  LLVMAttributeRef mark =
      function ? LLVMGetStringAttributeAtIndex(function, index_of(holder), key, strlen(key)) : NULL;
  unsigned length = 0;
  /* LLVM keeps a NUL after the text. */
  return mark ? LLVMGetStringAttributeValue(mark, &length) : NULL;
}

uint64_t weir_marked_number(LLVMValueRef holder, const char *key) {
  const char *text = weir_marked(holder, key);
  return text ? strtoull(text, NULL, 10) : 0;
}

void weir_copy_marks(LLVMValueRef to, LLVMValueRef from) {
  unsigned count = LLVMGetAttributeCountAtIndex(function_holding(from), index_of(from));
  LLVMAttributeRef *all = (LLVMAttributeRef *)weir_checked(calloc(count + 1, sizeof(void *)));
  LLVMGetAttributesAtIndex(function_holding(from), index_of(from), all);
  for (unsigned i = 0; i < count; i++)
    if (LLVMIsStringAttribute(all[i]))
      LLVMAddAttributeAtIndex(function_holding(to), index_of(to), all[i]);
  free((void *)all);
}
