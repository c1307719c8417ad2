/* Tells the checker which memory lies behind a kernel's arguments. */
#include "check/inspection.h"
#include "kernel/execution.h"
#include "memory/blocks.h"

#include <stdlib.h>
#include <string.h>

static uint32_t forbidden_by(cl_mem_flags flags) {
  if (flags & CL_MEM_READ_ONLY)
    return WEIR_SITE_WRITES;
  return flags & CL_MEM_WRITE_ONLY ? WEIR_SITE_READS : 0;
}

static struct weir_extent extent_of(cl_kernel kernel, const struct weir_launch *launch,
                                    uint32_t index) {
  const struct weir_argument_info *info = &kernel->info->arguments[index];
  const struct weir_binding *binding = &kernel->bindings[index];
  struct weir_extent extent = {0};
  if (info->kind == WEIR_ARGUMENT_VALUE || info->kind == WEIR_ARGUMENT_SAMPLER)
    return extent;
  memcpy(&extent.pointer, (const char *)launch->arguments + info->offset, sizeof extent.pointer);
  extent.start = binding->memory ? (uintptr_t)binding->memory->data : extent.pointer;
  extent.bytes = binding->memory ? binding->memory->size : binding->local_bytes;
  extent.forbidden = binding->memory ? forbidden_by(binding->memory->flags) : 0;
  if (binding->is_svm && extent.pointer) {
    struct weir_block block = weir_find_block(kernel->program->context, (void *)extent.pointer);
    extent.start = block.size ? (uintptr_t)block.storage.data : extent.pointer;
    extent.bytes = block.size;
    extent.forbidden = block.type == WEIR_SVM_BLOCK ? forbidden_by(block.flags) : 0;
  }
  extent.is_unchecked = binding->is_svm && extent.pointer && !extent.bytes;
  if (info->kind == WEIR_ARGUMENT_IMAGE && binding->memory) {
    extent.is_unchecked = true;
    extent.pointer = extent.start;
    extent.image = binding->memory->image;
    extent.pixel_bytes = (uint32_t)binding->memory->pixel_bytes;
  }
  return extent;
}

struct weir_watch *weir_watch_create(cl_kernel kernel, const struct weir_routine *routine,
                                     const struct weir_launch *launch, bool shares_memory) {
  uint32_t count = kernel->info->argument_count;
  struct weir_watch *watch = malloc(sizeof *watch + count * sizeof *watch->extents);
  if (!watch)
    return NULL;
  *watch = (struct weir_watch){routine->executable->container, routine->info,
                               kernel->program->context, shares_memory, NULL};
  for (uint32_t index = 0; index < count; index++)
    watch->extents[index] = extent_of(kernel, launch, index);
  return watch;
}

void weir_describe_launch(struct weir_command *command, bool blocks) {
  (void)blocks;
  const struct weir_execution *execution = command->payload;
  struct weir_executable *executable = execution->routine->executable;
  const struct weir_kernel_info *kernel = execution->routine->info;
  struct weir_watch *watch = execution->watch;
  weir_record_launch(command->record, kernel->source_name, executable->container, executable);
  if (!watch) {
    weir_record_unchecked(command->record, "there is no memory");
    return;
  }
  watch->command = command;
  if (watch->shares_memory)
    weir_record_may_write(command->record, WEIR_ALL_MEMORY);
  for (uint32_t index = 0; index < kernel->argument_count; index++) {
    const struct weir_extent *extent = &watch->extents[index];
    if (extent->bytes && kernel->arguments[index].kind != WEIR_ARGUMENT_LOCAL)
      weir_record_may_write(command->record,
                            (struct weir_span){extent->start, extent->start + extent->bytes});
  }
}
