/* With no driver to print for it, an object whose kernels call printf holds the driver's formatter.
 *
 * That is bitcode of lib/format/printf.c. It passes only numbers and pointers, to the C library
 * alone, so it suits both targets. */
#include "llvmopencl/aot/aot.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/module.h"

#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <string.h>
#include <weir/host.h>

extern const char weir_formatter_bitcode[];
extern const uint64_t weir_formatter_bitcode_size;

static void make_portable(LLVMValueRef function) {
  static const char *const KEYS[] = {"target-cpu", "target-features", "tune-cpu"};
  for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++)
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, KEYS[i],
                                     (unsigned)strlen(KEYS[i]));
  if (!LLVMIsDeclaration(function))
    LLVMSetLinkage(function, LLVMInternalLinkage);
}

bool weir_aot_define_host(LLVMModuleRef module, const struct weir_aot_program *program) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct weir_bytes bitcode = {weir_formatter_bitcode, weir_formatter_bitcode_size};
  LLVMModuleRef formatter = weir_checked(weir_llvm_read_bitcode(context, bitcode, NULL));
  LLVMSetTarget(formatter, LLVMGetTarget(module));
  LLVMSetModuleDataLayout(formatter, LLVMGetModuleDataLayout(module));
  for (LLVMValueRef f = LLVMGetFirstFunction(formatter); f; f = LLVMGetNextFunction(f))
    make_portable(f);

  _Static_assert(offsetof(struct weir_host, print) == 0, "all that follows `print` is NULL");
  LLVMValueRef members[] = {
      LLVMGetNamedFunction(formatter, "weir_print_to_stream"),
      LLVMConstNull(LLVMArrayType2(LLVMInt8TypeInContext(context),
                                   sizeof(struct weir_host) - sizeof(weir_print_callback *)))};
  LLVMValueRef value = LLVMConstStructInContext(context, members, 2, false);
  LLVMValueRef host = LLVMAddGlobal(formatter, LLVMTypeOf(value), program->host_symbol);
  LLVMSetInitializer(host, value);
  LLVMSetGlobalConstant(host, true);
  return !LLVMLinkModules2(module, formatter);
}
