/* Links a build's parts and stores the result as a container. */
#include "llvmopencl/frontend/build.h"

#include "format/spirv.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/names.h"
#include "llvmopencl/bridge/module.h"
#include "llvmopencl/frontend/data.h"
#include "llvmopencl/frontend/kernels.h"
#include "llvmopencl/frontend/lower.h"
#include "llvmopencl/frontend/source.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void log_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *log) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  char *message = LLVMGetDiagInfoDescription(diagnostic);
  fprintf(log, "error: %s\n", message);
  LLVMDisposeMessage(message);
}

LLVMContextRef weir_context_create(FILE *log) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, log_diagnostic, log);
  return context;
}

void weir_build_start(struct weir_build *build, FILE *log) {
  *build = (struct weir_build){.context = weir_context_create(log), .log = log};
}

void weir_build_release(struct weir_build *build) {
  LLVMContextDispose(build->context);
  free(build->files);
  free(build->dependencies);
  weir_owner_release(&build->owner);
}

static bool add_module(struct weir_build *build, LLVMModuleRef module) {
  if (build->module)
    return !LLVMLinkModules2(build->module, module);
  build->module = module;
  return true;
}

bool weir_build_add_source(struct weir_build *build, const struct weir_source_unit *unit) {
  build->variant_flags |= unit->options->variant_flags;
  LLVMModuleRef module = weir_is_spirv(unit->main.text) ? weir_read_spirv_unit(build, unit)
                                                        : weir_compile_unit(build, unit);
  return module && add_module(build, module);
}

bool weir_build_add_container(struct weir_build *build, const struct weir_container *container) {
  LLVMModuleRef module = weir_llvm_read_bitcode(build->context, container->bitcode, NULL);
  if (!module) {
    weir_build_error(build, NULL, "a program binary holds bitcode that cannot be read");
    return false;
  }
  build->variant_flags |= container->variant_flags;
  for (uint32_t i = 0; i < container->file_count; i++)
    weir_keep_source(build, container->files[i]);
  return add_module(build, module);
}

static bool make_executable(struct weir_build *build, struct weir_container *contents) {
  struct weir_pool pool = {0};
  struct weir_ir ir;
  weir_open_ir(&ir, &pool, build->module);
  bool can_run = weir_lower_program(build, &ir);
  weir_close_ir(&ir);
  weir_free_pool(&pool);
  return can_run && weir_describe_kernels(build, contents) &&
         weir_lay_out_data(build, &contents->data);
}

struct weir_container *weir_build_finish(struct weir_build *build, enum weir_binary_type type,
                                         const char *options) {
  struct weir_container contents = {.type = type,
                                    .variant_flags = build->variant_flags,
                                    .options = options,
                                    .file_count = build->file_count,
                                    .files = build->files};
  if (type == WEIR_BINARY_EXECUTABLE && !make_executable(build, &contents))
    return NULL;
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(build->module);
  contents.bitcode = (struct weir_bytes){LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode)};
  struct weir_container *container = weir_checked(weir_container_create(&contents));
  LLVMDisposeMemoryBuffer(bitcode);
  return container;
}

bool weir_build_reads_clock(const struct weir_build *build) {
  for (uint32_t i = 0; i < build->file_count; i++) {
    const char *text = build->files[i].text.data;
    if (strstr(text, "__DATE__") || strstr(text, "__TIME__"))
      return true;
  }
  return false;
}

const char *weir_build_source_name(struct weir_build *build, LLVMValueRef symbol) {
  struct weir_pool pool = {0};
  const char *name = weir_owned_text(&build->owner, "%s", weir_demangled(&pool, weir_name(symbol)));
  weir_free_pool(&pool);
  return name;
}

static void show_line(const struct weir_build *build, const char *name, unsigned line,
                      unsigned column) {
  const char *text = NULL;
  for (uint32_t i = 0; i < build->file_count; i++)
    if (strcmp(build->files[i].name, name) == 0)
      text = build->files[i].text.data;
  for (unsigned i = 1; text && i < line; i++) {
    text = strchr(text, '\n');
    text = text ? text + 1 : NULL;
  }
  if (!text)
    return;
  size_t length = strcspn(text, "\r\n");
  fprintf(build->log, "%5u | %.*s\n      | ", line, (int)length, text);
  for (size_t i = 0; i + 1 < column && i < length; i++)
    fputc(text[i] == '\t' ? '\t' : ' ', build->log);
  fputs("^\n", build->log);
}

void weir_build_error(const struct weir_build *build, LLVMValueRef location, const char *format,
                      ...) {
  unsigned line = location ? LLVMGetDebugLocLine(location) : 0;
  unsigned column = line && LLVMIsAInstruction(location) ? LLVMGetDebugLocColumn(location) : 1;
  unsigned length = 0;
  const char *file = line ? LLVMGetDebugLocFilename(location, &length) : "";
  char *name = weir_checked(strndup(file, length));
  if (line)
    fprintf(build->log, "%s:%u:%u: ", name, line, column);
  fputs(build->coloured ? "\033[1;31merror:\033[0m " : "error: ", build->log);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(build->log, format, arguments);
  va_end(arguments);
  fputc('\n', build->log);
  if (line)
    show_line(build, name, line, column);
  free(name);
}
