/* Reads the input files, and lists what was read for Make. */
#include "read.h"

#include "format/spirv.h"
#include "llvmopencl/base/checked.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

static bool is_standard_input(const char *path) {
  return strcmp(path, "-") == 0;
}

static LLVMMemoryBufferRef open_input(const char *path) {
  LLVMMemoryBufferRef buffer;
  char *message;
  if (is_standard_input(path) ? LLVMCreateMemoryBufferWithSTDIN(&buffer, &message)
                              : LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
    weircc_refuse("cannot read '%s': %s", path, message);
  return buffer;
}

static struct weir_source_file read_input(const char *path, struct weir_owner *owner) {
  LLVMMemoryBufferRef buffer = open_input(path);
  size_t size = LLVMGetBufferSize(buffer);
  char *text = memcpy(weir_owned_array(owner, size, 1), LLVMGetBufferStart(buffer), size);
  LLVMDisposeMemoryBuffer(buffer);
  /* Clang would take a name that starts with a dash for an option. */
  const char *name = *path == '-' ? weir_owned_text(owner, "./%s", path) : path;
  return (struct weir_source_file){is_standard_input(path) ? "<stdin>" : name, {text, size}};
}

static const char *options_text(const struct weir_options *options, struct weir_owner *owner) {
  const char *text = "";
  for (size_t i = 0; i < options->clang_argument_count; i++)
    text = weir_owned_text(owner, "%s%s%s", text, i ? " " : "", options->clang_arguments[i]);
  return text;
}

static struct weir_container *open_binary(const struct weircc_call *call,
                                          struct weir_source_file file) {
  struct weir_container *binary = weir_container_open(file.text.data, file.text.size);
  if (!binary && weircc_has_extension(file.name, ".bin"))
    weircc_refuse("'%s' is damaged, or no program binary of Weir's", file.name);
  if (binary && binary->type == WEIR_BINARY_EXECUTABLE && call->input_count > 1)
    weircc_refuse("'%s' is a whole program, and must be the only input", file.name);
  return binary;
}

struct weir_container *weircc_read_program(const struct weircc_call *call,
                                           struct weir_build *build) {
  bool is_compiled = true;
  build->variant_flags = call->options.variant_flags;
  for (size_t i = 0; i < call->input_count; i++) {
    struct weir_source_unit unit = {.main = read_input(call->inputs[i], &build->owner),
                                    .options = &call->options,
                                    .is_cxx = weircc_has_extension(call->inputs[i], ".clcpp")};
    if (weircc_has_extension(call->inputs[i], ".spv") && !weir_is_spirv(unit.main.text))
      weircc_refuse("'%s' does not start with SPIR-V's magic number", call->inputs[i]);
    struct weir_container *binary = open_binary(call, unit.main);
    if (binary && binary->type == WEIR_BINARY_EXECUTABLE)
      return binary;
    is_compiled &=
        binary ? weir_build_add_container(build, binary) : weir_build_add_source(build, &unit);
  }
  const char *options = options_text(&call->options, &build->owner);
  return is_compiled ? weir_build_finish(build, WEIR_BINARY_EXECUTABLE, options) : NULL;
}

LLVMModuleRef weircc_read_ir(const char *path, struct weir_build *build) {
  LLVMMemoryBufferRef buffer = open_input(path);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext2(build->context, buffer, &module, &message))
    fputs(message, stderr);
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

static void write_make_name(FILE *out, const char *name) {
  if (strncmp(name, "./", 2) == 0)
    name += 2;
  for (; *name; name++)
    fprintf(out, "%s%c", *name == '$' ? "$" : strchr(" \t#:", *name) ? "\\" : "", *name);
}

void weircc_write_rules(const struct weircc_call *call, const struct weir_build *build, FILE *out) {
  write_make_name(out, call->rule_target);
  fputc(':', out);
  for (size_t i = 0; i < call->input_count; i++)
    if (!is_standard_input(call->inputs[i])) {
      fputc(' ', out);
      write_make_name(out, call->inputs[i]);
    }
  const struct weir_dependency *dependencies = build->dependencies;
  for (uint32_t i = 0; i < build->dependency_count; i++)
    if (dependencies[i].exists) {
      fputs(" \\\n ", out);
      write_make_name(out, dependencies[i].path);
    }
  fputc('\n', out);
  for (uint32_t i = 0; call->has_phony_rules && i < build->dependency_count; i++)
    if (dependencies[i].exists) {
      write_make_name(out, dependencies[i].path);
      fputs(":\n", out);
    }
}
