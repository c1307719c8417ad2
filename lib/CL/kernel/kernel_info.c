/* Questions about kernels. None needs code to be generated. */
#include "bounds.h"
#include "info.h"
#include "kernel/kernel.h"
#include "settings.h"

uint64_t weir_kernel_local_bytes(cl_kernel kernel, const struct weir_kernel_info *info) {
  uint64_t bytes = info->local_bytes;
  for (uint32_t index = 0; index < kernel->info->argument_count; index++)
    if (__builtin_add_overflow(bytes, kernel->bindings[index].local_bytes, &bytes))
      return UINT64_MAX;
  return bytes;
}

/* Half of the limit is left for what the compiler carries across barriers. */
size_t weir_kernel_max_group_size(const struct weir_kernel_info *info) {
  size_t items = weir_device_model()->group_size;
  while (items > 1 && (info->private_bytes > WEIR_MAX_PRIVATE_BYTES ||
                       info->private_bytes * items > WEIR_MAX_PRIVATE_BYTES / 2))
    items /= 2;
  return items;
}

static size_t required_items(const struct weir_kernel_info *info) {
  return (size_t)info->required_size[0] * info->required_size[1] * info->required_size[2];
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(kernel, weir_kernel_kind);
  const struct weir_answer answers[] = {
      WEIR_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->info->name),
      WEIR_VALUE(CL_KERNEL_NUM_ARGS, cl_uint, kernel->info->argument_count),
      WEIR_VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, weir_reference_count(kernel)),
      WEIR_HANDLE(CL_KERNEL_CONTEXT, kernel->program->context),
      WEIR_HANDLE(CL_KERNEL_PROGRAM, kernel->program),
      WEIR_TEXT(CL_KERNEL_ATTRIBUTES, kernel->info->attributes),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

/* The answers are always there, but the specification withholds them from a build of source that
 * does not ask. */
static bool describes_arguments(cl_kernel kernel) {
  bool asks = !kernel->program->source;
  for (cl_uint index = 0; index < kernel->program->context->devices.count; index++) {
    const struct weir_routine *routine = kernel->routines[index];
    asks |= routine && strstr(routine->executable->container->options, "-cl-kernel-arg-info");
  }
  return asks;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(kernel, weir_kernel_kind);
  WEIR_REQUIRE(arg_indx < kernel->info->argument_count, CL_INVALID_ARG_INDEX,
               "the kernel has %u arguments", kernel->info->argument_count);
  WEIR_REQUIRE(describes_arguments(kernel), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
               "the program was built without -cl-kernel-arg-info");
  const struct weir_argument_info *info = &kernel->info->arguments[arg_indx];
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, info->address_qualifier),
      WEIR_VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint, info->access_qualifier),
      WEIR_VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield, info->type_qualifier),
      WEIR_TEXT(CL_KERNEL_ARG_TYPE_NAME, info->type_name),
      WEIR_TEXT(CL_KERNEL_ARG_NAME, info->name),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

/* The device may be left out if the program has only one. */
static cl_int find_info(cl_kernel kernel, cl_device_id device,
                        const struct weir_kernel_info **info) {
  WEIR_CHECK(kernel, weir_kernel_kind);
  *info = kernel->info;
  if (!device && kernel->program->devices.count == 1)
    return CL_SUCCESS;
  const struct weir_device_list *devices = &kernel->program->context->devices;
  WEIR_TRY(weir_check_listed(devices, device));
  const struct weir_routine *routine = kernel->routines[weir_device_index(devices, device)];
  if (!routine)
    return weir_check_listed(&kernel->program->devices, device);
  *info = routine->info;
  return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  const struct weir_kernel_info *info = NULL;
  WEIR_TRY(find_info(kernel, device, &info));
  const size_t required[] = {info->required_size[0], info->required_size[1],
                             info->required_size[2]};
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, weir_kernel_max_group_size(info)),
      WEIR_ARRAY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, required, 3),
      WEIR_VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, weir_kernel_local_bytes(kernel, info)),
      WEIR_VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, info->private_bytes),
      WEIR_VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
                 weir_device_model()->preferred_multiple),
      /* The compiler keeps no count of spills. */
      WEIR_VALUE(CL_KERNEL_SPILL_MEM_SIZE_INTEL, cl_ulong, 0),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

static bool is_size_list(const void *list, size_t bytes) {
  return list && bytes && bytes <= 3 * sizeof(size_t) && bytes % sizeof(size_t) == 0;
}

static cl_int answer_for_local_size(size_t sub_group, const size_t *local_size, size_t bytes,
                                    struct weir_query query) {
  WEIR_REQUIRE(is_size_list(local_size, bytes), CL_INVALID_VALUE, "the input is no local size");
  size_t items = 1;
  for (size_t dimension = 0; dimension < bytes / sizeof(size_t); dimension++)
    items *= local_size[dimension];
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t, sub_group),
      WEIR_VALUE(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_t,
                 (items + sub_group - 1) / sub_group),
  };
  return WEIR_ANSWER(query, answers);
}

/* The answer has as many dimensions as there is room for, and is all 0 if no size will do. */
static cl_int answer_for_count(const struct weir_kernel_info *info, size_t sub_group,
                               const size_t *count, size_t bytes, struct weir_query query) {
  WEIR_REQUIRE(count && bytes == sizeof *count, CL_INVALID_VALUE, "the input is no size_t");
  WEIR_REQUIRE(!query.value || is_size_list(query.value, query.capacity), CL_INVALID_VALUE,
               "the answer needs room for one to three sizes");
  size_t size[] = {*count * sub_group, 1, 1};
  size_t dimensions = query.value ? query.capacity / sizeof(size_t) : 3;
  bool exists = *count && *count <= weir_kernel_max_group_size(info) / sub_group;
  if (required_items(info)) {
    exists = (required_items(info) + sub_group - 1) / sub_group == *count;
    for (size_t dimension = 0; dimension < 3; dimension++) {
      size[dimension] = info->required_size[dimension];
      exists &= dimension < dimensions || size[dimension] == 1;
    }
  }
  if (!exists)
    memset(size, 0, sizeof size);
  return weir_give_answer(query, &(struct weir_answer)WEIR_ARRAY(0, size_t, size, dimensions));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                               cl_kernel_sub_group_info param_name, size_t input_value_size,
                               const void *input_value, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  WEIR_ENTER();
  const struct weir_kernel_info *info = NULL;
  WEIR_TRY(find_info(kernel, device, &info));
  size_t sub_group = weir_sub_group_size(info->sub_group_size);
  if (param_name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE ||
      param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
    return answer_for_local_size(sub_group, input_value, input_value_size, WEIR_QUERY);
  if (param_name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT)
    return answer_for_count(info, sub_group, input_value, input_value_size, WEIR_QUERY);
  size_t items = required_items(info) ? required_items(info) : weir_kernel_max_group_size(info);
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t, (items + sub_group - 1) / sub_group),
      WEIR_VALUE(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0),
      WEIR_VALUE(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, size_t, info->sub_group_size),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}
