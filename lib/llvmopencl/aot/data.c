/* With no driver to make the block of program-scope variables, the object holds it. */
#include "llvmopencl/aot/aot.h"
#include "llvmopencl/base/checked.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

enum {
  WORD = sizeof(uint64_t)
};

/* The words up to the last that is not zero. */
static uint64_t count_initial_words(const struct weir_program_data *data) {
  uint64_t count = (data->initial.size + WORD - 1) / WORD;
  for (uint32_t i = 0; i < data->relocation_count; i++)
    if (data->relocations[i].offset / WORD >= count)
      count = data->relocations[i].offset / WORD + 1;
  return count;
}

static LLVMValueRef initial_words(LLVMValueRef block, const struct weir_program_data *data,
                                  uint64_t count) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(block));
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  struct weir_owner owner = {0};
  uint64_t *numbers = weir_owned_array(&owner, count, WORD);
  LLVMValueRef *words = weir_owned_array(&owner, count, sizeof(LLVMValueRef));
  memcpy(numbers, data->initial.data, data->initial.size);
  for (uint64_t i = 0; i < count; i++)
    words[i] = LLVMConstInt(word, numbers[i], false);
  for (uint32_t i = 0; i < data->relocation_count; i++) {
    LLVMValueRef target = LLVMConstInt(word, data->relocations[i].target, false);
    words[data->relocations[i].offset / WORD] =
        LLVMConstPtrToInt(LLVMConstGEP2(LLVMInt8TypeInContext(context), block, &target, 1), word);
  }
  LLVMValueRef array = LLVMConstArray2(word, words, count);
  weir_owner_release(&owner);
  return array;
}

bool weir_aot_define_data(LLVMModuleRef module, const struct weir_aot_program *program, FILE *log) {
  const struct weir_program_data *data = &program->container->data;
  for (uint32_t i = 0; i < data->relocation_count; i++)
    if (data->relocations[i].offset % WORD != 0) {
      fputs("error: ahead of time, a packed variable cannot start with an address in it\n", log);
      return false;
    }
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  uint64_t count = count_initial_words(data);
  LLVMTypeRef parts[] = {LLVMArrayType2(word, count),
                         LLVMArrayType2(word, (data->size + WORD - 1) / WORD - count)};
  LLVMValueRef block = LLVMAddGlobal(module, LLVMStructTypeInContext(context, parts, 2, false),
                                     program->data_symbol);
  LLVMValueRef values[] = {initial_words(block, data, count), LLVMConstNull(parts[1])};
  LLVMSetInitializer(block, LLVMConstStructInContext(context, values, 2, false));
  LLVMSetAlignment(block, data->alignment > WORD ? (unsigned)data->alignment : WORD);
  return true;
}
