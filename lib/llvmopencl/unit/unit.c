/* Failing, running LLVM's own passes, and keeping a unit's state in its module. */
#include "llvmopencl/unit/unit.h"

#include "llvmopencl/analysis/legality.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stddef.h>

void weir_fail(struct weir_unit *unit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(unit->job->log, "error: kernel '%s': ", unit->name);
  vfprintf(unit->job->log, format, arguments);
  fputc('\n', unit->job->log);
  va_end(arguments);
  unit->failed = true;
}

void weir_run_stock_passes(struct weir_unit *unit, LLVMValueRef function, const char *names) {
  LLVMTargetMachineRef machine = unit->job->target->machine;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, names, machine, options)
                                : LLVMRunPasses(unit->ir->module, names, machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (error) {
    char *message = LLVMGetErrorMessage(error);
    weir_fail(unit, "%s", message);
    LLVMDisposeErrorMessage(message);
  }
}

weir_values weir_regions_of(const struct weir_unit *unit) {
  weir_values regions = {0};
  foreach_function (function, unit->ir->module)
    if (weir_marked(function, WEIR_REGION_MARK))
      weir_push(unit->ir->pool, regions, function);
  return regions;
}

struct weir_bundle weir_whole_group(const struct weir_unit *unit, const struct weir_flow *flow) {
  const struct weir_variant *variant = &unit->job->variant;
  bool may_race = variant->checks || variant->flags & WEIR_VARIANT_ORDERED;
  return (struct weir_bundle){.copies = 1,
                              .distrust_memory = may_race || unit->keep_variables ||
                                                 weir_find_spin(unit->ir, flow).poll};
}

static const char KERNEL_MARK[] = "weir-kernel";
static const char VARIABLES_MARK[] = "weir-variables";

#define FIELD(key, member)                                                                         \
  {"weir-" key, offsetof(struct weir_unit, member), sizeof((struct weir_unit *)NULL)->member}

/* The numbers that "ids" and the passes after it build into the code. Weir's hosts are all
 * little-endian. */
static const struct field {
  const char *key;
  size_t offset, size;
} fields[] = {
    FIELD("compact", compact),
    FIELD("local-size-0", local_size[0]),
    FIELD("local-size-1", local_size[1]),
    FIELD("local-size-2", local_size[2]),
    FIELD("dimension-x", geometry.dimension[0]),
    FIELD("dimension-y", geometry.dimension[1]),
    FIELD("dimension-z", geometry.dimension[2]),
    FIELD("size-x", geometry.size[0]),
    FIELD("size-y", geometry.size[1]),
    FIELD("size-z", geometry.size[2]),
    FIELD("merged", geometry.merged),
    FIELD("flattened", geometry.flattened),
    FIELD("pinned", geometry.pinned),
    FIELD("sub-group-lanes", geometry.sub_group_lanes),
    FIELD("sub-group-size", sub_group_size),
    FIELD("code-flags", code.flags),
    FIELD("local-bytes", code.local_bytes),
    FIELD("private-bytes", private_bytes),
    FIELD("regions", region_count),
    FIELD("dispatches", dispatches),
    FIELD("scalar-loops", has_scalar_loops),
    FIELD("unrolls-items", unrolls_items),
};

enum {
  FIELD_COUNT = sizeof fields / sizeof *fields
};

void weir_save_state(struct weir_unit *unit) {
  if (*unit->variables)
    weir_mark(unit->kernel, VARIABLES_MARK, unit->variables);
  weir_mark(unit->kernel, KERNEL_MARK, unit->name);
  if (!unit->sub_group_size)
    return;
  for (const struct field *field = fields; field < fields + FIELD_COUNT; field++) {
    uint64_t number = 0;
    memcpy(&number, (char *)unit + field->offset, field->size);
    if (number)
      weir_mark_number(unit->kernel, field->key, number);
  }
}

static const char *take_text(struct weir_unit *unit, const char *key) {
  const char *text = weir_marked(unit->kernel, key);
  weir_unmark(unit->kernel, key);
  return weir_format(unit->ir->pool, "%s", text ? text : "");
}

void weir_load_state(struct weir_unit *unit) {
  foreach_function (function, unit->ir->module)
    if (weir_marked(function, KERNEL_MARK))
      unit->kernel = function;
  if (!unit->kernel)
    return;
  unit->variables = take_text(unit, VARIABLES_MARK);
  if (!weir_marked(unit->kernel, KERNEL_MARK))
    return;
  unit->name = take_text(unit, KERNEL_MARK);
  if (!weir_marked(unit->kernel, "weir-sub-group-size"))
    return;
  for (const struct field *field = fields; field < fields + FIELD_COUNT; field++) {
    uint64_t number = weir_marked_number(unit->kernel, field->key);
    memcpy((char *)unit + field->offset, &number, field->size);
    weir_unmark(unit->kernel, field->key);
  }
}
