/* Checks an NDRange, and chooses a local size where the application leaves that open. */
#include "kernel/ndrange.h"

#include "bounds.h"

enum {
  /* Enough to spread a group's fixed costs, and few enough for its data to stay in the cache. */
  BEST_GROUP_ITEMS = 256,
  WIDE_VECTOR = 64,
  GROUPS_PER_THREAD = 4,
  /* A range that is shorter along x leaves most of a vector empty. */
  NARROW_RANGE = 4,
  FEW_PER_THREAD = 2,
  LONGEST_COLUMN = 512,
};

/* The largest divisor of `size` that is at most `most` and a multiple of `step`, or 0. */
static uint64_t largest_divisor(uint64_t size, uint64_t most, uint64_t step) {
  if (size % step)
    return 0;
  uint64_t divisor = (size < most ? size : most) / step * step;
  while (divisor && size % divisor)
    divisor -= step;
  return divisor;
}

static uint64_t choose_width(uint64_t size, uint64_t most) {
  uint64_t width = largest_divisor(size, most, WIDE_VECTOR);
  if (!width)
    width = largest_divisor(size, most, WEIR_PREFERRED_MULTIPLE);
  return width ? width : largest_divisor(size, most, 1);
}

static void choose_local_size(const struct weir_kernel_info *info, cl_device_id device,
                              uint64_t items, struct weir_launch *launch) {
  uint64_t most = BEST_GROUP_ITEMS;
  /* A single vector is not divided, so it needs no look at the machine. */
  uint64_t groups = items > WEIR_PREFERRED_MULTIPLE ? weir_compute_units(device) : 1;
  while (most > WEIR_PREFERRED_MULTIPLE && groups > 1 && items / most < groups * GROUPS_PER_THREAD)
    most /= 2;
  if (most > weir_kernel_max_group_size(info))
    most = weir_kernel_max_group_size(info);
  launch->local_size[0] = choose_width(launch->global_size[0], most);
  most /= launch->local_size[0];
  launch->local_size[1] = largest_divisor(launch->global_size[1], most, 1);
  most /= launch->local_size[1];
  launch->local_size[2] = largest_divisor(launch->global_size[2], most, 1);
}

static cl_int read_global_size(const struct weir_ndrange *range, struct weir_launch *launch,
                               struct weir_grid *grid) {
  WEIR_REQUIRE(range->dimensions >= 1 && range->dimensions <= 3, CL_INVALID_WORK_DIMENSION,
               "a range has one to three dimensions, not %u", range->dimensions);
  launch->work_dim = range->dimensions;
  *grid = (struct weir_grid){
      .groups = 1, .items = 1, .group_items = 1, .is_uniform = true, .is_compact = true};
  for (cl_uint axis = 0; axis < 3; axis++) {
    bool is_used = axis < range->dimensions;
    /* Since OpenCL 2.1 a range without a size is empty. */
    uint64_t size = is_used && range->global_size ? range->global_size[axis] : !is_used;
    uint64_t offset = is_used && range->offset ? range->offset[axis] : 0;
    WEIR_REQUIRE(size <= UINT64_MAX - offset, CL_INVALID_GLOBAL_OFFSET,
                 "the ids of dimension %u do not fit a size_t", axis);
    WEIR_REQUIRE(!__builtin_mul_overflow(grid->items, size, &grid->items) &&
                     grid->items <= INT64_MAX,
                 CL_INVALID_GLOBAL_WORK_SIZE, "the range has more than 2^63 work-items");
    launch->global_size[axis] = size;
    launch->global_offset[axis] = offset;
    grid->is_compact &= offset + size < WEIR_COMPACT_LIMIT;
  }
  return CL_SUCCESS;
}

static cl_int read_local_size(const struct weir_kernel_info *info, const struct weir_ndrange *range,
                              struct weir_launch *launch) {
  unsigned most = weir_device_model()->group_size;
  for (cl_uint axis = 0; axis < 3; axis++) {
    uint64_t required = info->required_size[axis];
    uint64_t size = 1;
    if (axis < range->dimensions)
      size = range->local_size ? range->local_size[axis] : required;
    WEIR_REQUIRE(size <= most, CL_INVALID_WORK_ITEM_SIZE, "a local size of %lu is above %u", size,
                 most);
    WEIR_REQUIRE(size, CL_INVALID_WORK_GROUP_SIZE, "a local size is 0");
    WEIR_REQUIRE(!required || size == required, CL_INVALID_WORK_GROUP_SIZE,
                 "%s requires a local size of %lu in dimension %u, not %lu", info->name, required,
                 axis, size);
    launch->local_size[axis] = size;
  }
  return CL_SUCCESS;
}

cl_int weir_lay_out_grid(const struct weir_kernel_info *info, cl_device_id device,
                         const struct weir_ndrange *range, struct weir_launch *launch,
                         struct weir_grid *grid) {
  WEIR_TRY(read_global_size(range, launch, grid));
  if (!grid->items) {
    grid->groups = 0;
    return CL_SUCCESS;
  }
  if (range->local_size || info->required_size[0])
    WEIR_TRY(read_local_size(info, range, launch));
  else
    choose_local_size(info, device, grid->items, launch);
  for (cl_uint axis = 0; axis < 3; axis++) {
    uint64_t size = launch->local_size[axis];
    launch->num_groups[axis] = (launch->global_size[axis] - 1) / size + 1;
    grid->groups *= launch->num_groups[axis];
    grid->group_items *= size;
    grid->is_uniform &= launch->num_groups[axis] * size == launch->global_size[axis];
  }
  unsigned most = weir_device_model()->group_size;
  WEIR_REQUIRE(grid->group_items <= most, CL_INVALID_WORK_GROUP_SIZE,
               "a group of %lu work-items is above %u", grid->group_items, most);
  WEIR_TOLERATE(grid->group_items <= weir_kernel_max_group_size(info), CL_INVALID_WORK_GROUP_SIZE,
                "a group of %lu work-items is above CL_KERNEL_WORK_GROUP_SIZE", grid->group_items);
  WEIR_REQUIRE(grid->is_uniform || !(info->flags & WEIR_KERNEL_UNIFORM_GROUPS),
               CL_INVALID_WORK_GROUP_SIZE, "the local size does not divide the global size");
  return CL_SUCCESS;
}

cl_int weir_check_kernel_for(cl_command_queue queue, cl_kernel kernel, cl_uint *device) {
  WEIR_CHECK(kernel, weir_kernel_kind);
  WEIR_REQUIRE(kernel->program->context == queue->context, CL_INVALID_CONTEXT,
               "the kernel is of another context than the queue");
  *device = weir_device_index(&queue->context->devices, queue->device);
  WEIR_REQUIRE(kernel->routines[*device], CL_INVALID_PROGRAM_EXECUTABLE,
               "the program has not been built for the queue's device");
  return CL_SUCCESS;
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel,
                                         cl_uint work_dim, const size_t *global_work_offset,
                                         const size_t *global_work_size,
                                         size_t *suggested_local_work_size) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  cl_uint device = 0;
  WEIR_TRY(weir_check_kernel_for(command_queue, kernel, &device));
  WEIR_TRY(weir_check_arguments_set(kernel));
  struct weir_ndrange range = {work_dim, global_work_offset, global_work_size, NULL};
  struct weir_launch launch = {0};
  struct weir_grid grid = {0};
  WEIR_TRY(weir_lay_out_grid(kernel->routines[device]->info, command_queue->device, &range, &launch,
                             &grid));
  WEIR_REQUIRE(grid.groups, CL_INVALID_GLOBAL_WORK_SIZE, "the range is empty");
  WEIR_REQUIRE(suggested_local_work_size, CL_INVALID_VALUE, "there is no room for an answer");
  for (cl_uint axis = 0; axis < work_dim; axis++)
    suggested_local_work_size[axis] = launch.local_size[axis];
  return CL_SUCCESS;
}

uint32_t weir_tiling_flags(const struct weir_kernel_info *info, cl_device_id device,
                           const struct weir_launch *launch, const struct weir_grid *grid) {
  if (!(info->flags & WEIR_KERNEL_LOOP_FREE) &&
      (grid->items <= NARROW_RANGE ||
       grid->items <= (uint64_t)FEW_PER_THREAD * weir_compute_units(device)))
    return WEIR_VARIANT_FEW;
  if (launch->global_size[1] < WEIR_PREFERRED_MULTIPLE)
    return 0;
  return WEIR_VARIANT_RETILED | (launch->global_size[0] < NARROW_RANGE ? WEIR_VARIANT_NARROW : 0);
}

static void make_columns(uint64_t height, struct weir_launch *launch, struct weir_grid *grid) {
  bool has_many_columns = launch->global_size[0] * launch->global_size[2] >= WIDE_VECTOR;
  uint64_t most = has_many_columns ? LONGEST_COLUMN : WIDE_VECTOR;
  grid->group_items = height < most ? height : most;
  grid->groups = 1;
  for (int axis = 0; axis < 3; axis++) {
    launch->local_size[axis] = axis == 1 ? grid->group_items : 1;
    launch->num_groups[axis] = (launch->global_size[axis] - 1) / launch->local_size[axis] + 1;
    grid->groups *= launch->num_groups[axis];
  }
}

/* Programs ask for the largest group that the device allows, and may then have only a few. */
static void halve_groups(uint64_t threads, struct weir_launch *launch, struct weir_grid *grid) {
  for (int axis = 2; axis >= 0 && threads > 1; axis--) {
    uint64_t unit = axis ? 1 : WIDE_VECTOR;
    while (grid->groups < threads * GROUPS_PER_THREAD && grid->group_items > WIDE_VECTOR &&
           launch->local_size[axis] % (2 * unit) == 0) {
      launch->local_size[axis] /= 2;
      launch->num_groups[axis] *= 2;
      grid->group_items /= 2;
      grid->groups *= 2;
    }
  }
}

void weir_retile(const struct weir_code *code, cl_device_id device, struct weir_launch *launch,
                 struct weir_grid *grid) {
  if (code->flags & WEIR_CODE_LONE_ITEMS)
    make_columns(1, launch, grid);
  else if (code->flags & WEIR_CODE_LANES_ALONG_Y)
    make_columns(launch->global_size[1], launch, grid);
  else if (code->flags & WEIR_CODE_ANY_LOCAL_SIZE && grid->is_uniform &&
           grid->group_items > WIDE_VECTOR)
    halve_groups(weir_compute_units(device), launch, grid);
}
