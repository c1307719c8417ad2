/* Tells whether a launch's pointer arguments reach distinct memory, which lets the compiler keep
 * `out[i] += a[j]` in a register. */
#include "kernel/kernel.h"
#include "memory/memory.h"

#include <string.h>

enum {
  MAX_SPANS = 128
};

struct span {
  uintptr_t start, end;
};

/* Memory that Weir did not allocate may extend anywhere. */
static struct span span_of(cl_kernel kernel, uint32_t index) {
  const struct weir_binding *binding = &kernel->bindings[index];
  if (binding->memory)
    return (struct span){(uintptr_t)binding->memory->data,
                         (uintptr_t)binding->memory->data + binding->memory->size};
  const char *start = NULL;
  memcpy((void *)&start, kernel->block + kernel->info->arguments[index].offset, sizeof start);
  if (!start)
    return (struct span){0, 0};
  size_t size = weir_svm_block(kernel->program->context, start, &start);
  return size ? (struct span){(uintptr_t)start, (uintptr_t)start + size}
              : (struct span){0, UINTPTR_MAX};
}

bool weir_arguments_are_disjoint(cl_kernel kernel) {
  struct span spans[MAX_SPANS];
  unsigned count = 0;
  for (uint32_t index = 0; index < kernel->info->argument_count; index++) {
    uint32_t kind = kernel->info->arguments[index].kind;
    if (kind != WEIR_ARGUMENT_GLOBAL && kind != WEIR_ARGUMENT_CONSTANT)
      continue;
    if (count == MAX_SPANS)
      return false;
    spans[count] = span_of(kernel, index);
    for (unsigned earlier = 0; earlier < count; earlier++)
      if (spans[earlier].start < spans[count].end && spans[count].start < spans[earlier].end)
        return false;
    count++;
  }
  return true;
}
