/* make-pack OUTPUT BITCODE...: a build tool that writes the pack of pack.h. */
#include "llvmopencl/base/ir.h"
#include "llvmopencl/bridge/retype.h"
#include "llvmopencl/library/components.h"
#include "llvmopencl/library/mangling.h"
#include "llvmopencl/library/opaque_types.h"
#include "llvmopencl/library/pack.h"
#include "llvmopencl/library/properties.h"

#include <err.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_SYMBOLS = 1 << 14
};

struct symbol {
  const char *name;
  LLVMValueRef function;
  uint32_t properties;
  /* The file that defines it, as bitcode, ready for linking. */
  LLVMMemoryBufferRef file;
};

static struct symbol symbols[MAX_SYMBOLS];
static struct weir_pack_entry entries[MAX_SYMBOLS];
static uint32_t symbol_count;

static void prepare_instruction(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
  if (LLVMIsALoadInst(instruction) && space_of(operand(instruction, 0)) == WEIR_CONSTANT_SPACE)
    mark_invariant(instruction);
}

static void prepare_function(LLVMValueRef function) {
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  if (LLVMIsDeclaration(function))
    return;
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
  weir_mark_builtin(function);
  foreach_block (block, function)
    foreach_instruction (instruction, block)
      prepare_instruction(instruction);
}

/* The collective primitives, and the collectives of other files, are declared `convergent`. */
static bool is_collective(LLVMValueRef function) {
  if (LLVMIsDeclaration(function))
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind("convergent"));
  foreach_block (block, function)
    foreach_instruction (call, block)
      if (LLVMIsACallInst(call) && LLVMIsAFunction(LLVMGetCalledValue(call)) &&
          is_collective(LLVMGetCalledValue(call)))
        return true;
  return false;
}

static uint32_t properties_of(LLVMValueRef function, const char *path) {
  return WEIR_BUILTIN_EXISTS | (is_collective(function) ? WEIR_BUILTIN_COLLECTIVE : 0) |
         (strcmp(basename(path), "atomic.bc") == 0 ? WEIR_BUILTIN_LEGACY_ATOMIC : 0);
}

static void add_file(LLVMContextRef context, const char *path) {
  LLVMMemoryBufferRef contents;
  LLVMModuleRef module;
  char *message = "not bitcode";
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message) ||
      LLVMParseBitcodeInContext2(context, contents, &module))
    errx(EXIT_FAILURE, "%s: %s", path, message);
  LLVMDisposeMemoryBuffer(contents);
  weir_lower_opaque_types(module);
  weir_erase_named_metadata(module);

  uint32_t first = symbol_count;
  foreach_function (function, module) {
    prepare_function(function);
    if (LLVMGetLinkage(function) != LLVMLinkOnceODRLinkage)
      continue;
    if (symbol_count == MAX_SYMBOLS)
      errx(EXIT_FAILURE, "more than %d built-ins", MAX_SYMBOLS);
    symbols[symbol_count++] =
        (struct symbol){weir_name(function), function, properties_of(function, path), NULL};
  }
  LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
  LLVMMemoryBufferRef file = LLVMWriteBitcodeToMemoryBuffer(module);
  for (uint32_t i = first; i < symbol_count; i++)
    symbols[i].file = file;
}

static int compare_symbols(const void *a, const void *b) {
  return strcmp(((const struct symbol *)a)->name, ((const struct symbol *)b)->name);
}

/* Sorting brings the overloads of one name together. */
static bool share_module(const struct symbol *a, const struct symbol *b) {
  size_t a_length, b_length;
  const char *a_name = weir_source_name(a->name, &a_length);
  const char *b_name = weir_source_name(b->name, &b_length);
  return a->file == b->file && a_length == b_length && memcmp(a_name, b_name, a_length) == 0;
}

/* The linker copies what a module declares, with all that it needs. */
static LLVMMemoryBufferRef extract(LLVMContextRef context, uint32_t first, uint32_t end) {
  LLVMModuleRef overloads = LLVMModuleCreateWithNameInContext("", context), file;
  for (uint32_t i = first; i < end; i++)
    LLVMAddFunction(overloads, symbols[i].name, LLVMGlobalGetValueType(symbols[i].function));
  LLVMMemoryBufferRef view = LLVMCreateMemoryBufferWithMemoryRange(
      LLVMGetBufferStart(symbols[first].file), LLVMGetBufferSize(symbols[first].file), "", false);
  if (LLVMGetBitcodeModuleInContext2(context, view, &file) || LLVMLinkModules2(overloads, file))
    errx(EXIT_FAILURE, "cannot extract %s", symbols[first].name);
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(overloads);
  LLVMDisposeModule(overloads);
  return bitcode;
}

static void write_modules(LLVMContextRef context, FILE *pack) {
  for (uint32_t first = 0, end; first < symbol_count; first = end) {
    for (end = first + 1; end < symbol_count && share_module(&symbols[first], &symbols[end]);)
      end++;
    LLVMMemoryBufferRef bitcode = extract(context, first, end);
    for (uint32_t i = first; i < end; i++) {
      entries[i].module_offset = ftell(pack);
      entries[i].module_bytes = LLVMGetBufferSize(bitcode);
    }
    fwrite(LLVMGetBufferStart(bitcode), 1, LLVMGetBufferSize(bitcode), pack);
    LLVMDisposeMemoryBuffer(bitcode);
  }
}

static void write_names(FILE *pack) {
  for (uint32_t i = 0; i < symbol_count; i++) {
    if (i > 0 && compare_symbols(&symbols[i - 1], &symbols[i]) == 0)
      errx(EXIT_FAILURE, "%s is defined twice", symbols[i].name);
    entries[i].symbol_offset = ftell(pack);
    entries[i].properties = symbols[i].properties;
    fwrite(symbols[i].name, 1, strlen(symbols[i].name) + 1, pack);
  }
}

int main(int argc, char **argv) {
  if (argc < 3)
    errx(EXIT_FAILURE, "usage: make-pack OUTPUT BITCODE...");
  LLVMContextRef context = LLVMContextCreate();
  for (int i = 2; i < argc; i++)
    add_file(context, argv[i]);
  qsort(symbols, symbol_count, sizeof *symbols, compare_symbols);

  FILE *pack = fopen(argv[1], "wb");
  long index_bytes = (long)(sizeof(struct weir_pack) + symbol_count * sizeof *entries);
  if (!pack || fseek(pack, index_bytes, SEEK_SET) != 0)
    err(EXIT_FAILURE, "%s", argv[1]);
  write_modules(context, pack);
  write_names(pack);
  if (fseek(pack, 0, SEEK_SET) != 0)
    err(EXIT_FAILURE, "%s", argv[1]);
  fwrite(&symbol_count, sizeof symbol_count, 1, pack);
  fwrite(entries, sizeof *entries, symbol_count, pack);
  if (ferror(pack) || fclose(pack) != 0)
    err(EXIT_FAILURE, "%s", argv[1]);
  LLVMContextDispose(context);
  return EXIT_SUCCESS;
}
