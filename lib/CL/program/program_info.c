/* clGetProgramInfo and clGetProgramBuildInfo. The static functions run with the lock held. */
#include "info.h"
#include "program/program.h"

#include <stdlib.h>

static cl_int give_binaries(cl_program program, struct weir_query query) {
  size_t size = program->devices.count * sizeof(size_t);
  WEIR_REQUIRE(!query.value || query.capacity >= size, CL_INVALID_VALUE,
               "the answer has an entry for each of %u devices", program->devices.count);
  for (cl_uint index = 0; query.value && index < program->devices.count; index++) {
    const struct weir_executable *found =
        weir_binary_of(weir_build_for(program, program->devices.devices[index]));
    struct weir_bytes binary = found ? found->container->stored : (struct weir_bytes){0};
    if (query.name == CL_PROGRAM_BINARY_SIZES)
      ((size_t *)query.value)[index] = binary.size;
    else if (binary.size && ((void **)query.value)[index])
      memcpy(((void **)query.value)[index], binary.data, binary.size);
  }
  if (query.size)
    *query.size = size;
  return CL_SUCCESS;
}

static char *join_kernel_names(const struct weir_container *container) {
  size_t size = 1;
  for (uint32_t index = 0; index < container->kernel_count; index++)
    size += strlen(container->kernels[index].name) + 1;
  char *names = calloc(size, 1);
  char *end = names;
  for (uint32_t index = 0; names && index < container->kernel_count; index++)
    end = stpcpy(stpcpy(end, index ? ";" : ""), container->kernels[index].name);
  return names;
}

static cl_int answer_about_kernels(cl_program program, struct weir_query query) {
  struct weir_executable *executable = NULL;
  WEIR_TRY(weir_first_executable(program, &executable));
  const struct weir_container *container = executable->container;
  char *names = join_kernel_names(container);
  if (!names)
    return WEIR_NO_MEMORY();
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_PROGRAM_NUM_KERNELS, size_t, container->kernel_count),
      WEIR_TEXT(CL_PROGRAM_KERNEL_NAMES, names),
      WEIR_VALUE(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE),
      WEIR_VALUE(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE),
  };
  cl_int error = WEIR_ANSWER(query, answers);
  free(names);
  return error;
}

static cl_int answer_about_program(cl_program program, struct weir_query query) {
  switch (query.name) {
  case CL_PROGRAM_BINARY_SIZES:
  case CL_PROGRAM_BINARIES:
    return give_binaries(program, query);
  case CL_PROGRAM_NUM_KERNELS:
  case CL_PROGRAM_KERNEL_NAMES:
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return answer_about_kernels(program, query);
  default:
    break;
  }
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, weir_reference_count(program)),
      WEIR_HANDLE(CL_PROGRAM_CONTEXT, program->context),
      WEIR_VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, program->devices.count),
      WEIR_ARRAY(CL_PROGRAM_DEVICES, cl_device_id, program->devices.devices,
                 program->devices.count),
      {CL_PROGRAM_SOURCE, program->source ? program->source : "", program->source_length + 1},
      {CL_PROGRAM_IL, program->il, program->il_bytes},
  };
  return WEIR_ANSWER(query, answers);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(program, weir_program_kind);
  pthread_mutex_lock(&program->lock);
  cl_int error = answer_about_program(program, WEIR_QUERY);
  pthread_mutex_unlock(&program->lock);
  return error;
}

static cl_int answer_about_build(const struct weir_build *build, struct weir_query query) {
  const struct weir_executable *found = weir_binary_of(build);
  const struct weir_container *container = found ? found->container : NULL;
  const char *options = build->options ? build->options : "";
  const char *log = build->log ? build->log : "";
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, build->status),
      WEIR_TEXT(CL_PROGRAM_BUILD_OPTIONS, options),
      WEIR_TEXT(CL_PROGRAM_BUILD_LOG, log),
      WEIR_VALUE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type,
                 container ? container->type : CL_PROGRAM_BINARY_TYPE_NONE),
      WEIR_VALUE(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t,
                 container ? container->data.size : 0),
  };
  return WEIR_ANSWER(query, answers);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(program, weir_program_kind);
  WEIR_TRY(weir_check_listed(&program->devices, device));
  pthread_mutex_lock(&program->lock);
  cl_int error = answer_about_build(weir_build_for(program, device), WEIR_QUERY);
  pthread_mutex_unlock(&program->lock);
  return error;
}
