/* Running kernels that were compiled ahead of time. Every header that weircc writes holds a copy of
 * this file, and its functions call these. It is valid C99 and C++. */
#ifndef WEIR_RANGE_H
#define WEIR_RANGE_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <weir/launch.h>

/* An NDRange. Entries past `dimensions` are ignored. */
struct weir_range {
  unsigned dimensions;
  size_t global_size[3];
  size_t local_size[3]; /* all 0 leaves it to the kernel */
  size_t global_offset[3];
};

/* What one kernel's code allows. */
struct weir_kernel {
  const struct weir_code *code;
  uint32_t local_size[3]; /* the only one, or all 0 for any */
  int has_uniform_groups;
  uint64_t id_limit;
  void *program_data;
  const struct weir_host *host;
};

enum {
  WEIR_CHOSEN_GROUP_SIZE = 256,
  WEIR_LOCAL_ARGUMENT_ALIGNMENT = 128
};

static inline uint64_t weir_align_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static inline uint64_t weir_choose_local_size(uint64_t global_size, uint64_t most) {
  while (global_size % most != 0)
    most--;
  return most;
}

/* Fills in all of `launch` but its arguments. Returns 0, or EINVAL if the kernel cannot run so. */
static inline int weir_plan_launch(const struct weir_kernel *kernel, const struct weir_range *range,
                                   struct weir_launch *launch) {
  uint64_t items = 1;
  uint64_t groups = 1;
  memset(launch, 0, sizeof *launch);
  if (range->dimensions < 1 || range->dimensions > 3)
    return EINVAL;
  for (unsigned d = 0; d < 3; d++) {
    uint64_t size = d < range->dimensions ? range->global_size[d] : 1;
    uint64_t offset = d < range->dimensions ? range->global_offset[d] : 0;
    uint64_t group = d < range->dimensions ? range->local_size[d] : 1;
    uint64_t required = kernel->local_size[d];
    if (range->local_size[0] == 0 && d < range->dimensions)
      group = required ? required : weir_choose_local_size(size, WEIR_CHOSEN_GROUP_SIZE / items);
    if (group == 0 || group > WEIR_MAX_GROUP_SIZE / items || (required && group != required) ||
        (kernel->has_uniform_groups && size % group != 0) || size > kernel->id_limit ||
        offset > kernel->id_limit - size)
      return EINVAL;
    launch->global_size[d] = size;
    launch->global_offset[d] = offset;
    launch->local_size[d] = group;
    launch->num_groups[d] = size / group + (size % group != 0);
    if (groups != 0 && launch->num_groups[d] > UINT64_MAX / groups)
      return EINVAL;
    items *= group;
    groups *= launch->num_groups[d];
  }
  launch->work_dim = range->dimensions;
  launch->local_bytes = kernel->code->local_bytes;
  launch->private_bytes = weir_private_bytes(kernel->code, items);
  launch->program_data = kernel->program_data;
  launch->host = kernel->host;
  return 0;
}

/* Gives a local argument its memory. Returns 0, or EINVAL if `bytes` is absurd. */
static inline int weir_plan_local(struct weir_launch *launch, size_t bytes, void *argument) {
  uint64_t offset = weir_align_up(launch->local_bytes, WEIR_LOCAL_ARGUMENT_ALIGNMENT);
  memcpy(argument, &offset, sizeof offset);
  launch->local_bytes = offset + bytes;
  return bytes > INT32_MAX ? EINVAL : 0;
}

static inline uint64_t weir_launch_groups(const struct weir_launch *launch) {
  return launch->num_groups[0] * launch->num_groups[1] * launch->num_groups[2];
}

/* Scratch memory holds, from its first aligned address: padding, local memory, padding, private
 * memory and padding. */
static inline uint64_t weir_padded(uint64_t bytes) {
  return weir_align_up(bytes + WEIR_MEMORY_PADDING, WEIR_MEMORY_ALIGNMENT);
}

static inline size_t weir_launch_scratch(const struct weir_launch *launch) {
  return WEIR_MEMORY_ALIGNMENT + weir_padded(0) + weir_padded(launch->local_bytes) +
         weir_padded(launch->private_bytes);
}

/* A masked access whose idle lanes lie in a page that was never written takes a microcode assist,
 * each time. So the three paddings are made present. */
static inline void weir_touch_padding(const struct weir_launch *launch, char *local_memory) {
  volatile char *end = local_memory;
  end[-1] = end[-1];
  end += weir_padded(launch->local_bytes);
  end[-1] = end[-1];
  end += weir_padded(launch->private_bytes);
  end[-1] = end[-1];
}

static inline int weir_launch_range(const struct weir_code *code, const struct weir_launch *launch,
                                    void *scratch, uint64_t first, uint64_t end) {
  if (!scratch || first > end || end > weir_launch_groups(launch))
    return EINVAL;
  uint64_t slack = weir_align_up((uintptr_t)scratch, WEIR_MEMORY_ALIGNMENT) - (uintptr_t)scratch;
  char *local_memory = (char *)scratch + slack + weir_padded(0);
  if (first == end)
    return 0;
  weir_touch_padding(launch, local_memory);
  code->run(launch, local_memory, local_memory + weir_padded(launch->local_bytes), first, end);
  return weir_ran_too_deep(code, local_memory) ? ENOMEM : 0;
}

static inline int weir_launch_all(const struct weir_code *code, const struct weir_launch *launch) {
  void *scratch = malloc(weir_launch_scratch(launch));
  int error =
      scratch ? weir_launch_range(code, launch, scratch, 0, weir_launch_groups(launch)) : ENOMEM;
  free(scratch);
  return error;
}

#endif
