/* Writes the C header of an ahead-of-time build. It stands alone, and is valid C99 and C++.
 *
 * Programs are written against it, so its functions keep their names and parameters in every
 * release. A name from the source always gets a prefix or a suffix, so none can be a keyword. */
#include "llvmopencl/aot/aot.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/metadata.h"
#include "llvmopencl/bridge/module.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

extern const char weir_launch_text[];
extern const char weir_range_text[];
extern const char weir_threads_text[];

static const struct {
  const char *opencl;
  const char *c;
} SCALARS[] = {
    {"char", "int8_t"}, {"uchar", "uint8_t"}, {"short", "int16_t"}, {"ushort", "uint16_t"},
    {"int", "int32_t"}, {"uint", "uint32_t"}, {"long", "int64_t"},  {"ulong", "uint64_t"},
    {"float", "float"}, {"double", "double"}, {"half", "uint16_t"},
};

/* A kernel's argument, as C passes it. */
struct parameter {
  const struct weir_argument_info *info;
  const char *declaration;
  /* The expressions for the address and the size of its bytes. */
  const char *address;
  const char *size;
};

struct writer {
  FILE *out;
  struct weir_owner owner;
  const struct weir_aot_program *program;
  const struct weir_aot_kernel *kernel;
  struct parameter *parameters;
};

/* The C type of a scalar, or of a vector's element, or NULL. */
static const char *c_element(const char *base_type) {
  size_t length = strcspn(base_type, " *");
  for (size_t i = 0; i < sizeof SCALARS / sizeof *SCALARS; i++)
    if (strlen(SCALARS[i].opencl) == length && strncmp(base_type, SCALARS[i].opencl, length) == 0)
      return strchr(base_type, '[') || strstr(base_type, "**") ? NULL : SCALARS[i].c;
  return NULL;
}

static struct parameter describe_value(struct weir_owner *owner, const char *name,
                                       const char *base_type, uint32_t size) {
  static const char VECTOR[] = "ext_vector_type(";
  const char *element = c_element(base_type);
  const char *vector = strstr(base_type, VECTOR);
  if (!element)
    return (struct parameter){.declaration = weir_owned_text(owner, "const void *%s", name),
                              .address = name,
                              .size = weir_owned_text(owner, "%u", size)};
  if (!vector)
    return (struct parameter){.declaration = weir_owned_text(owner, "%s %s", element, name)};
  long count = strtol(vector + strlen(VECTOR), NULL, 10);
  return (struct parameter){.declaration =
                                weir_owned_text(owner, "const %s %s[%ld]", element, name, count),
                            .address = name,
                            .size = weir_owned_text(owner, "%ld * sizeof *%s", count, name)};
}

static struct parameter describe(struct weir_owner *owner, const struct weir_argument_info *info,
                                 const char *base_type) {
  static const char *const TYPES[] = {[WEIR_ARGUMENT_LOCAL] = "size_t ",
                                      [WEIR_ARGUMENT_IMAGE] = "const struct weir_image *",
                                      [WEIR_ARGUMENT_SAMPLER] = "uint64_t "};
  const char *name = weir_owned_text(owner, "arg_%s", info->name);
  const char *element = c_element(base_type);
  struct parameter parameter = {0};
  if (info->kind == WEIR_ARGUMENT_VALUE)
    parameter = describe_value(owner, name, base_type, info->size);
  else if (info->kind == WEIR_ARGUMENT_GLOBAL || info->kind == WEIR_ARGUMENT_CONSTANT)
    parameter.declaration = weir_owned_text(
        owner, "%s%s *%s", info->type_qualifier & CL_KERNEL_ARG_TYPE_CONST ? "const " : "",
        element ? element : "void", name);
  else
    parameter.declaration = weir_owned_text(owner, "%s%s", TYPES[info->kind], name);
  if (!parameter.address) {
    parameter.address = weir_owned_text(owner, "&%s", name);
    parameter.size = weir_owned_text(owner, "sizeof %s", name);
  }
  parameter.info = info;
  return parameter;
}

static void describe_parameters(struct writer *writer, LLVMModuleRef module) {
  const struct weir_kernel_info *info = writer->kernel->info;
  LLVMValueRef function = LLVMGetNamedFunction(module, info->name);
  writer->parameters =
      weir_owned_array(&writer->owner, info->argument_count, sizeof *writer->parameters);
  for (unsigned i = 0; i < info->argument_count; i++) {
    unsigned length;
    const char *type =
        LLVMGetMDString(weir_attached_value(function, "kernel_arg_base_type", i), &length);
    writer->parameters[i] = describe(&writer->owner, &info->arguments[i],
                                     weir_owned_text(&writer->owner, "%.*s", (int)length, type));
  }
}

#define foreach_item(parameter, writer)                                                            \
  for (const struct parameter *parameter = (writer)->parameters; (parameter)->info; (parameter)++)

static bool is_local(const struct parameter *parameter) {
  return parameter->info->kind == WEIR_ARGUMENT_LOCAL;
}

/* A type's name may hold a path, and a path may hold the end of a comment. */
static void write_comment_text(FILE *out, const char *text) {
  for (; *text; text++) {
    bool is_paired = (text[0] == '*' && text[1] == '/') || (text[0] == '/' && text[1] == '*');
    fprintf(out, is_paired ? "%c " : "%c", *text);
  }
}

static void write_comment(const struct writer *writer) {
  static const char *const NOTES[] = {[WEIR_ARGUMENT_VALUE] = "",
                                      [WEIR_ARGUMENT_GLOBAL] = "global ",
                                      [WEIR_ARGUMENT_CONSTANT] = "constant ",
                                      [WEIR_ARGUMENT_LOCAL] = "the size in bytes of local ",
                                      [WEIR_ARGUMENT_IMAGE] = "the descriptor of an ",
                                      [WEIR_ARGUMENT_SAMPLER] = "the CLK_ bits of a "};
  const struct weir_aot_kernel *kernel = writer->kernel;
  const uint32_t *size = kernel->variant.local_size;
  fprintf(writer->out, "\n/* The kernel %s.\n", kernel->info->name);
  foreach_item (parameter, writer) {
    fprintf(writer->out, " *   arg_%s: %s", parameter->info->name, NOTES[parameter->info->kind]);
    write_comment_text(writer->out, parameter->info->type_name);
    fputc('\n', writer->out);
  }
  if (size[0] != 0)
    fprintf(writer->out, " * Its local size is %u,%u,%u.\n", size[0], size[1], size[2]);
  fprintf(writer->out,
          " * Each thread that runs its groups needs scratch memory: %" PRIu64 " bytes, %" PRIu64
          " for each work-item\n * of a group, the local arguments, and padding. %s_scratch_bytes "
          "gives the sum. */\n",
          kernel->code.local_bytes + kernel->code.private_fixed_bytes,
          kernel->code.private_item_bytes, kernel->stem);
}

static void write_plan(const struct writer *writer) {
  const struct weir_aot_kernel *kernel = writer->kernel;
  const uint32_t *size = kernel->variant.local_size;
  const char *data = writer->program->data_symbol;
  const char *host = writer->program->host_symbol;
  fprintf(
      writer->out,
      "extern const struct weir_code %s;\n\n"
      "static inline int %s_plan(const struct weir_range *range, struct weir_launch *launch) {\n"
      "  static const struct weir_kernel kernel = {\n"
      "      &%s, {%u, %u, %u}, %d, UINT64_C(%#" PRIx64 "), %s, %s%s};\n"
      "  return weir_plan_launch(&kernel, range, launch);\n}\n",
      kernel->symbol, kernel->stem, kernel->symbol, size[0], size[1], size[2],
      size[0] != 0 || (kernel->info->flags & WEIR_KERNEL_UNIFORM_GROUPS),
      kernel->variant.flags & WEIR_VARIANT_COMPACT ? WEIR_COMPACT_LIMIT : UINT64_MAX,
      data ? data : "NULL", host ? "&" : "", host ? host : "NULL");
}

/* A function that plans a launch, with all the arguments or only the local ones. */
struct function {
  const char *comment;
  const char *type;
  const char *suffix;
  const char *parameters;
  bool takes_all;
  bool takes_locals;
  /* Its result is a call of this, which takes the code first if the function takes all. */
  const char *callee;
  const char *more_arguments;
};

static const struct function FUNCTIONS[] = {
    {"The number of work-groups, or 0 if the kernel cannot run on this range.", "uint64_t",
     "group_count", "", false, false, "weir_launch_groups", ""},
    {"The scratch memory for one thread, at any alignment, or 0 if the kernel cannot run so.",
     "size_t", "scratch_bytes", "", false, true, "weir_launch_scratch", ""},
    {"Runs the groups first to end - 1, numbered with x fastest. Returns 0 or EINVAL.", "int",
     "run_groups", ",\n    void *scratch, uint64_t first, uint64_t end", true, true,
     "weir_launch_range", ", scratch, first, end"},
    {"Runs the whole range on this thread. Returns 0, EINVAL or ENOMEM.", "int", "run", "", true,
     true, "weir_launch_all", ""},
    {"Runs the whole range on the pool's threads. Returns 0, EINVAL or ENOMEM.", "int",
     "run_in_pool", ",\n    const struct weir_thread_pool *pool", true, true, "weir_launch_shared",
     ", pool"},
};

static bool takes(const struct function *function, const struct parameter *parameter) {
  return function->takes_all || (function->takes_locals && is_local(parameter));
}

static void write_function(const struct writer *writer, const struct function *function) {
  FILE *out = writer->out;
  const struct weir_aot_kernel *kernel = writer->kernel;
  fprintf(out, "\n/* %s */\nstatic inline %s %s_%s(\n    const struct weir_range *range%s",
          function->comment, function->type, kernel->stem, function->suffix, function->parameters);
  foreach_item (parameter, writer)
    if (takes(function, parameter))
      fprintf(out, ",\n    %s", parameter->declaration);
  fprintf(out, ") {\n  struct weir_launch launch;\n  int error = %s_plan(range, &launch);\n",
          kernel->stem);
  if (function->takes_locals)
    fprintf(out, "  uint64_t arguments[%u] = {0};\n  launch.arguments = arguments;\n",
            kernel->info->argument_bytes / WEIR_ARGUMENT_ALIGNMENT + 1);
  foreach_item (parameter, writer) {
    unsigned slot = parameter->info->offset / WEIR_ARGUMENT_ALIGNMENT;
    if (takes(function, parameter) && is_local(parameter))
      fprintf(out, "  error |= weir_plan_local(&launch, arg_%s, arguments + %u);\n",
              parameter->info->name, slot);
    else if (takes(function, parameter))
      fprintf(out, "  memcpy(arguments + %u, %s, %s);\n", slot, parameter->address,
              parameter->size);
  }
  if (function->takes_all)
    fprintf(out, "  return error ? error : %s(&%s, &launch%s);\n}\n", function->callee,
            kernel->symbol, function->more_arguments);
  else
    fprintf(out, "  return error ? 0 : %s(&launch);\n}\n", function->callee);
}

/* Without the lines that include Weir's other headers, which are copied too. */
static void write_support(FILE *out, const char *text) {
  fputc('\n', out);
  while (*text) {
    size_t length = strcspn(text, "\n") + 1;
    if (strncmp(text, "#include <weir/", strlen("#include <weir/")) != 0)
      fwrite(text, 1, length, out);
    text += length;
  }
}

void weir_aot_write_header(LLVMContextRef context, const struct weir_aot_program *program,
                           FILE *out) {
  struct writer writer = {.out = out, .program = program};
  LLVMModuleRef module =
      weir_checked(weir_llvm_read_bitcode(context, program->container->bitcode, NULL));
  const char *guard = program->kernels[0].symbol;
  fprintf(out, "/* Written by weircc. The kernels' functions are at the end. */\n");
  fprintf(out, "#ifndef %s_H\n#define %s_H\n", guard, guard);
  fputs("\n#ifdef __cplusplus\n#include <cstdlib>\n#include <cstring>\nextern \"C\" {\n#endif\n",
        out);
  write_support(out, weir_launch_text);
  write_support(out, weir_range_text);
  write_support(out, weir_threads_text);
  fputs("\nstruct weir_image;\n", out);
  if (program->data_symbol)
    fprintf(out, "extern uint64_t %s[];\n", program->data_symbol);
  if (program->host_symbol)
    fprintf(out, "extern const struct weir_host %s;\n", program->host_symbol);
  for (size_t i = 0; i < program->kernel_count; i++) {
    writer.kernel = &program->kernels[i];
    describe_parameters(&writer, module);
    write_comment(&writer);
    write_plan(&writer);
    for (size_t f = 0; f < sizeof FUNCTIONS / sizeof *FUNCTIONS; f++)
      write_function(&writer, &FUNCTIONS[f]);
  }
  fputs("\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n", out);
  LLVMDisposeModule(module);
  weir_owner_release(&writer.owner);
}
