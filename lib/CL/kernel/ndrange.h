/* The grid of a launch: its work-groups and work-items. */
#ifndef WEIR_NDRANGE_H
#define WEIR_NDRANGE_H

#include "kernel/kernel.h"
#include "queue/queue.h"

/* As the application gives it. */
struct weir_ndrange {
  cl_uint dimensions;
  const size_t *offset;
  const size_t *global_size;
  const size_t *local_size;
};

struct weir_grid {
  uint64_t groups; /* 0 for an empty range */
  uint64_t items;
  uint64_t group_items;
  bool is_uniform;
  /* Every global id is below WEIR_COMPACT_LIMIT. */
  bool is_compact;
};

/* Checks that the queue can run the kernel, and gives its device's index in the context. */
cl_int weir_check_kernel_for(cl_command_queue queue, cl_kernel kernel, cl_uint *device);

cl_int weir_enqueue_range(const struct weir_submission *submission, cl_kernel kernel,
                          const struct weir_ndrange *range);

/* Checks the range, chooses a local size if it has none, and fills in the sizes of `launch`. */
cl_int weir_lay_out_grid(const struct weir_kernel_info *info, cl_device_id device,
                         const struct weir_ndrange *range, struct weir_launch *launch,
                         struct weir_grid *grid);

/* The variant's flags that tell which dimensions of the range could fill a vector, if any. */
uint32_t weir_tiling_flags(const struct weir_kernel_info *info, cl_device_id device,
                           const struct weir_launch *launch, const struct weir_grid *grid);
/* Regroups the work-items if the code cannot see its groups: as it asks, or so that all threads
 * have some. */
void weir_retile(const struct weir_code *code, cl_device_id device, struct weir_launch *launch,
                 struct weir_grid *grid);

#endif
