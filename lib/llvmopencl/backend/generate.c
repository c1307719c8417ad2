/* Takes one kernel out of its program, through the pipeline and LLVM's code generator. */
#include "llvmopencl/backend/generate.h"

#include "llvmopencl/backend/link.h"
#include "llvmopencl/backend/tune.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/bridge/module.h"
#include "llvmopencl/frontend/data.h"

#include <llvm-c/Core.h>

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

LLVMMemoryBufferRef weir_emit_code(LLVMModuleRef module, const struct weir_target *target,
                                   LLVMCodeGenFileType type, FILE *log) {
  char *message = NULL;
  LLVMMemoryBufferRef code = NULL;
  const char *undefined = weir_undefined_internal(module);
  if (undefined) {
    fprintf(log, "error: internal error: nothing defines '%s'\n", undefined);
    return NULL;
  }
  weir_tune_code_generator(module);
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
