/* Tells whether a launch's pointer arguments reach distinct memory, which lets the compiler keep
 * `out[i] += a[j]` in a register, and memory so small that no index wraps round. The compiler
 * applies neither promise to a pointer that the kernel loads, so indirect access spoils none. */
#include "kernel/kernel.h"
#include "memory/blocks.h"

#include <string.h>

enum {
  MAX_SPANS = 128
};

struct span {
  uintptr_t start, end;
};

/* Memory that Weir did not allocate may extend anywhere. */
static struct span span_of(cl_kernel kernel, uint32_t index, bool *meets_host) {
  const struct weir_binding *binding = &kernel->bindings[index];
  if (binding->memory)
    return (struct span){(uintptr_t)binding->memory->data,
                         (uintptr_t)binding->memory->data + binding->memory->size};
  const char *pointer = NULL;
  memcpy((void *)&pointer, kernel->block + kernel->info->arguments[index].offset, sizeof pointer);
  if (!pointer)
    return (struct span){0, 0};
  struct weir_block block = weir_find_block(kernel->program->context, pointer);
  *meets_host |= !block.size || (block.type == WEIR_SVM_BLOCK && block.flags & CL_MEM_SVM_ATOMICS);
  uintptr_t start = (uintptr_t)block.storage.data;
  return (struct span){start, block.size ? start + block.size : UINTPTR_MAX};
}

struct weir_reach weir_reach_of(cl_kernel kernel) {
  struct weir_reach reach = {.is_compact = true,
                             .is_disjoint = true,
                             .meets_host = kernel->indirect_access &
                                           (WEIR_INDIRECT_SVM_LIST | WEIR_INDIRECT_SYSTEM)};
  struct span spans[MAX_SPANS];
  unsigned count = 0;
  for (uint32_t index = 0; index < kernel->info->argument_count; index++) {
    uint32_t kind = kernel->info->arguments[index].kind;
    if (kind != WEIR_ARGUMENT_GLOBAL && kind != WEIR_ARGUMENT_CONSTANT)
      continue;
    struct span span = span_of(kernel, index, &reach.meets_host);
    reach.is_compact &= span.end - span.start < WEIR_COMPACT_LIMIT;
    reach.is_disjoint &= count < MAX_SPANS;
    for (unsigned earlier = 0; reach.is_disjoint && earlier < count; earlier++)
      reach.is_disjoint = spans[earlier].start >= span.end || span.start >= spans[earlier].end;
    if (reach.is_disjoint)
      spans[count++] = span;
  }
  return reach;
}
