/* From a container to machine code. Each function logs why it returns NULL. */
#ifndef WEIR_GENERATE_H
#define WEIR_GENERATE_H

#include "llvmopencl/pipeline.h"

#include <weir/container.h>

/* Runs the pipeline on the job's kernel, with the variant flags that the program asks for. */
LLVMModuleRef weir_generate_module(LLVMContextRef context, const struct weir_container *program,
                                   struct weir_job job, struct weir_code *code);

/* An object file or assembly text. */
LLVMMemoryBufferRef weir_emit_code(LLVMModuleRef module, const struct weir_target *target,
                                   LLVMCodeGenFileType type, FILE *log);

LLVMMemoryBufferRef weir_emit_shared_object(LLVMModuleRef module, const struct weir_target *target,
                                            FILE *log);

struct weir_bytes weir_buffer_bytes(LLVMMemoryBufferRef buffer);

#endif
