/* Takes one kernel out of its program, through the pipeline and LLVM's code generator. */
#include "llvmopencl/backend/generate.h"

#include "llvmopencl/backend/link.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/bridge/module.h"
#include "llvmopencl/frontend/data.h"

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>

LLVMModuleRef weir_generate_module(LLVMContextRef context, const struct weir_container *program,
                                   struct weir_job job, struct weir_code *code) {
  LLVMModuleRef module = weir_llvm_read_bitcode(context, program->bitcode, job.kernel);
  if (!module || !LLVMGetNamedFunction(module, job.kernel)) {
    fprintf(job.log, "error: the program binary holds no readable kernel '%s'\n", job.kernel);
    return NULL;
  }
  weir_lower_data(module);
  job.variant.flags |= program->variant_flags;
  return weir_compile_kernel(module, &job, code) ? module : NULL;
}

/* The schedulers' time grows with the square of a block's accesses and spills, or faster. A core
 * that runs out of order loses nothing if the first sees fewer at a time, and the second is left
 * out. lld resets LLVM's options at each link. */
static void tune_code_generator(void) {
  static const char *const arguments[] = {"weircc", "-dag-maps-huge-region=64",
                                          "-post-RA-scheduler=false", "-enable-misched=false"};
  LLVMParseCommandLineOptions(sizeof arguments / sizeof *arguments, arguments, NULL);
}

/* No library would define such a symbol, so the fault would show only when the code is loaded. */
static bool is_closed(LLVMModuleRef module, FILE *log) {
  foreach_function (function, module) {
    if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
        weir_is_internal_name(weir_name(function))) {
      fprintf(log, "error: internal error: nothing defines '%s'\n", weir_name(function));
      return false;
    }
  }
  return true;
}

LLVMMemoryBufferRef weir_emit_code(LLVMModuleRef module, const struct weir_target *target,
                                   LLVMCodeGenFileType type, FILE *log) {
  char *message = NULL;
  LLVMMemoryBufferRef code = NULL;
  if (!is_closed(module, log))
    return NULL;
  tune_code_generator();
  LLVMSetTargetMachineAsmVerbosity(target->machine, type == LLVMAssemblyFile);
  if (!LLVMTargetMachineEmitToMemoryBuffer(target->machine, module, type, &message, &code))
    return code;
  fprintf(log, "error: %s\n", message);
  LLVMDisposeMessage(message);
  return NULL;
}

LLVMMemoryBufferRef weir_emit_shared_object(LLVMModuleRef module, const struct weir_target *target,
                                            FILE *log) {
  LLVMMemoryBufferRef object = weir_emit_code(module, target, LLVMObjectFile, log);
  if (!object)
    return NULL;
  LLVMMemoryBufferRef shared = weir_link_shared_object(object, target, log);
  LLVMDisposeMemoryBuffer(object);
  return shared;
}

struct weir_bytes weir_buffer_bytes(LLVMMemoryBufferRef buffer) {
  return (struct weir_bytes){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}
