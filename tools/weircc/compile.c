/* Chooses the kernels, runs the pipeline on each, and emits them together. */
#include "compile.h"

#include "llvmopencl/aot/aot.h"
#include "llvmopencl/backend/generate.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/module.h"
#include "llvmopencl/frontend/kernels.h"
#include "read.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

static FILE *main_output(const struct weircc_compile *compile) {
  return compile->outputs[WEIRCC_MAIN_OUTPUT].stream;
}

static bool is_front_end(const char *pass) {
  return pass && strcmp(pass, WEIRCC_FRONT_END) == 0;
}

static void print_module(LLVMModuleRef module, FILE *out) {
  char *text = LLVMPrintModuleToString(module);
  fputs(text, out);
  LLVMDisposeMessage(text);
}

static bool emit(const struct weircc_compile *compile, LLVMModuleRef module) {
  LLVMMemoryBufferRef buffer = NULL;
  switch (compile->call->format) {
  case WEIRCC_LLVM:
    print_module(module, main_output(compile));
    return true;
  case WEIRCC_BINARY:
  case WEIRCC_DOT:
    return true;
  case WEIRCC_BITCODE:
    buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    break;
  case WEIRCC_SHARED:
    buffer = weir_emit_shared_object(module, compile->targets, stderr);
    break;
  case WEIRCC_ASSEMBLY:
    buffer = weir_emit_code(module, compile->targets, LLVMAssemblyFile, stderr);
    break;
  case WEIRCC_OBJECT:
    buffer = weir_emit_code(module, compile->targets, LLVMObjectFile, stderr);
    break;
  }
  if (!buffer)
    return false;
  fwrite(LLVMGetBufferStart(buffer), 1, LLVMGetBufferSize(buffer), main_output(compile));
  LLVMDisposeMemoryBuffer(buffer);
  return true;
}

static struct weir_job job_for(const struct weircc_compile *compile, const char *kernel,
                               const char *symbol, struct weir_variant variant) {
  const struct weircc_call *call = compile->call;
  FILE *explain = strcmp(call->output, "-") == 0 ? stderr : stdout;
  variant.flags |= call->options.variant_flags;
  return (struct weir_job){.kernel = kernel,
                           .variant = variant,
                           .target = compile->targets,
                           .symbol = symbol,
                           .require_simd = call->require_simd,
                           .log = stderr,
                           .explain = call->explain ? explain : NULL,
                           .graph = call->format == WEIRCC_DOT ? main_output(compile) : NULL,
                           .print_after =
                               is_front_end(call->print_after) ? NULL : call->print_after,
                           .dump = stderr,
                           .first_pass = call->first_pass,
                           .last_pass = call->last_pass};
}

/* Shows the module before the first pass, if the call asks. True if the call stops there. */
static bool stop_at_front_end(const struct weircc_compile *compile, LLVMModuleRef module) {
  if (is_front_end(compile->call->print_after))
    print_module(module, stderr);
  return is_front_end(compile->call->last_pass) && emit(compile, module);
}

static struct weir_variant variant_for(const struct weircc_call *call,
                                       const struct weir_kernel_info *kernel) {
  struct weir_variant variant = call->variant;
  const uint32_t *asked = call->variant.local_size;
  const uint32_t *required = kernel->required_size;
  if (required[0] == 0)
    return variant;
  if (asked[0] != 0 && memcmp(asked, required, sizeof variant.local_size) != 0)
    weircc_refuse("the local size %u,%u,%u contradicts the kernel '%s', which requires %u,%u,%u",
                  asked[0], asked[1], asked[2], kernel->name, required[0], required[1],
                  required[2]);
  memcpy(variant.local_size, required, sizeof variant.local_size);
  return variant;
}

static bool fits_a_group(const struct weir_aot_kernel *kernel) {
  const uint32_t *size = kernel->variant.local_size;
  if ((double)size[0] * size[1] * size[2] <= WEIR_MAX_GROUP_SIZE)
    return true;
  fprintf(stderr, "weircc: error: the kernel '%s' requires groups of more than %d work-items\n",
          kernel->info->name, WEIR_MAX_GROUP_SIZE);
  return false;
}

static struct weir_aot_program choose_kernels(struct weircc_compile *compile,
                                              const struct weir_container *container) {
  const struct weircc_call *call = compile->call;
  struct weir_owner *owner = &compile->build.owner;
  size_t count = container->kernel_count;
  const char **names = weir_owned_array(owner, count + 1, sizeof *names);
  bool *is_chosen = weir_owned_array(owner, count, sizeof *is_chosen);
  for (size_t i = 0; i < count; i++)
    names[i] = container->kernels[i].name;
  for (size_t i = 0; i < call->kernel_count; i++)
    is_chosen[weircc_choose("kernel", call->kernels[i], names)] = true;

  struct weir_aot_program program = {
      .container = container, .kernels = weir_owned_array(owner, count, sizeof *program.kernels)};
  for (size_t i = 0; i < count; i++) {
    if (call->kernel_count > 0 && !is_chosen[i])
      continue;
    const char *stem = weir_owned_text(owner, "%s%s", call->prefix, names[i]);
    if (call->header && strcmp(stem, "weir") == 0)
      weircc_refuse("the functions of a kernel called 'weir' need a --prefix");
    if (container->kernels[i].flags & WEIR_KERNEL_PRINTS)
      program.host_symbol = weir_owned_text(owner, "weir_host_of_%s", stem);
    program.kernels[program.kernel_count++] =
        (struct weir_aot_kernel){.info = &container->kernels[i],
                                 .stem = stem,
                                 .symbol = weir_owned_text(owner, WEIR_CODE_SYMBOL "_of_%s", stem),
                                 .variant = variant_for(call, &container->kernels[i])};
  }
  if (container->data.size > 0)
    program.data_symbol = weir_owned_text(owner, "weir_data_of_%s", program.kernels[0].stem);
  return program;
}

/* Takes `module`, which may be NULL after an error. */
static bool link_into(LLVMModuleRef *all, LLVMModuleRef module) {
  if (*all)
    return module && !LLVMLinkModules2(*all, module);
  *all = module;
  return module != NULL;
}

static LLVMModuleRef compile_kernel(struct weircc_compile *compile,
                                    const struct weir_container *container,
                                    struct weir_aot_kernel *kernel) {
  size_t count = compile->call->cpu_count;
  struct weir_job job = job_for(compile, kernel->info->name, kernel->symbol, kernel->variant);
  if (count == 1)
    return weir_generate_module(compile->build.context, container, job, &kernel->code);
  struct weir_owner *owner = &compile->build.owner;
  struct weir_aot_version *versions = weir_owned_array(owner, count, sizeof *versions);
  LLVMModuleRef all = NULL;
  for (size_t i = 0; i < count; i++) {
    job.target = versions[i].target = &compile->targets[i];
    job.symbol = versions[i].symbol = weir_owned_text(owner, "%s.%zu", kernel->symbol, i);
    LLVMModuleRef module =
        weir_generate_module(compile->build.context, container, job, &versions[i].code);
    if (module)
      weir_aot_mark_version(module, job.target);
    if (!link_into(&all, module))
      return NULL;
  }
  weir_aot_join_versions(all, kernel, versions, count);
  return all;
}

static bool compile_kernels(struct weircc_compile *compile,
                            const struct weir_aot_program *program) {
  LLVMModuleRef all = NULL;
  for (size_t i = 0; i < program->kernel_count; i++) {
    struct weir_aot_kernel *kernel = &program->kernels[i];
    LLVMModuleRef module =
        fits_a_group(kernel) ? compile_kernel(compile, program->container, kernel) : NULL;
    /* Unfinished modules cannot be linked, so they are printed one after another. */
    if (module && compile->call->last_pass)
      emit(compile, module);
    else if (!link_into(&all, module))
      return false;
  }
  if (!all)
    return true;
  return (compile->call->cpu_count == 1 || weir_aot_define_probe(all, compile->targets)) &&
         (!program->data_symbol || weir_aot_define_data(all, program, stderr)) &&
         (!program->host_symbol || weir_aot_define_host(all, program)) && emit(compile, all);
}

bool weircc_compile_program(struct weircc_compile *compile) {
  const struct weircc_call *call = compile->call;
  const struct weir_container *container = weircc_read_program(call, &compile->build);
  if (!container)
    return false;
  if (is_front_end(call->print_after) || is_front_end(call->last_pass)) {
    LLVMModuleRef module = weir_llvm_read_bitcode(compile->build.context, container->bitcode, NULL);
    if (stop_at_front_end(compile, weir_checked(module)))
      return true;
  }
  if (container->kernel_count == 0) {
    fputs("weircc: error: the program has no kernel\n", stderr);
    return false;
  }
  struct weir_aot_program program = choose_kernels(compile, container);
  if (call->format == WEIRCC_BINARY)
    fwrite(container->stored.data, 1, container->stored.size, main_output(compile));
  bool needs_code = call->format != WEIRCC_BINARY || call->header || call->explain ||
                    call->require_simd || call->print_after;
  if (needs_code && !compile_kernels(compile, &program))
    return false;
  if (call->header)
    weir_aot_write_header(compile->build.context, &program,
                          compile->outputs[WEIRCC_HEADER_OUTPUT].stream);
  return true;
}

/* The function that the call names, or else the first kernel, or else the first function. */
static const char *choose_function(struct weircc_compile *compile, LLVMModuleRef module) {
  const char **names = NULL;
  size_t count = 0;
  const char *first_kernel = NULL;
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
    size_t length;
    const char *name = weir_owned_text(&compile->build.owner, "%s", LLVMGetValueName2(f, &length));
    if (!LLVMIsDeclaration(f))
      WEIR_APPEND(names, count, name);
    if (!first_kernel && weir_is_source_kernel(f))
      first_kernel = name;
  }
  WEIR_APPEND(names, count, NULL);
  const char *chosen = first_kernel ? first_kernel : names[0];
  if (compile->call->kernel_count > 0)
    chosen = names[weircc_choose("kernel", compile->call->kernels[0], names)];
  free(names);
  return chosen;
}

bool weircc_compile_ir(struct weircc_compile *compile) {
  LLVMModuleRef module = weircc_read_ir(compile->call->inputs[0], &compile->build);
  if (!module || LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
    return false;
  if (stop_at_front_end(compile, module))
    return true;
  const char *kernel = choose_function(compile, module);
  if (!kernel) {
    fputs("weircc: error: the module defines no function\n", stderr);
    return false;
  }
  struct weir_job job = job_for(compile, kernel, WEIR_CODE_SYMBOL, compile->call->variant);
  struct weir_code code;
  return weir_compile_kernel(module, &job, &code) && emit(compile, module);
}
