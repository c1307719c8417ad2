/* Creating kernel objects. */
#include "kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

static void count_kernels(cl_program program, int change) {
  pthread_mutex_lock(&program->lock);
  program->attached_kernels += (unsigned)change;
  pthread_mutex_unlock(&program->lock);
}

static void destroy_kernel(void *object) {
  cl_kernel kernel = object;
  free(kernel->bindings);
  free(kernel->block);
  count_kernels(kernel->program, -1);
  weir_drop(kernel->program);
}

struct weir_kind weir_kernel_kind =
    WEIR_KIND("a kernel", struct _cl_kernel, CL_INVALID_KERNEL, destroy_kernel);

/* Counts as a kernel of the program until count_kernels undoes it, which keeps the executable. */
static cl_int pin_executable(cl_program program) {
  WEIR_CHECK(program, weir_program_kind);
  pthread_mutex_lock(&program->lock);
  cl_int error = weir_check_executable(program);
  program->attached_kernels += error == CL_SUCCESS;
  pthread_mutex_unlock(&program->lock);
  return error;
}

static cl_int create_kernel(cl_program program, struct weir_routine *routine, cl_kernel *created) {
  cl_kernel kernel = weir_new_object(&weir_kernel_kind);
  if (!kernel)
    return WEIR_NO_MEMORY();
  count_kernels(program, 1);
  kernel->program = weir_hold(program);
  kernel->executable = program->result;
  kernel->routine = routine;
  kernel->info = routine->info;
  kernel->bindings = calloc((size_t)kernel->info->argument_count + 1, sizeof *kernel->bindings);
  kernel->block = calloc((size_t)kernel->info->argument_bytes + 1, 1);
  if (!kernel->bindings || !kernel->block) {
    weir_discard(kernel);
    return WEIR_NO_MEMORY();
  }
  *created = kernel;
  return CL_SUCCESS;
}

static cl_int create_named(cl_program program, const char *name, cl_kernel *kernel) {
  WEIR_REQUIRE(name, CL_INVALID_VALUE, "the name is NULL");
  const struct weir_container *container = program->result->container;
  const struct weir_kernel_info *info = weir_container_kernel(container, name);
  WEIR_REQUIRE(info, CL_INVALID_KERNEL_NAME, "the program has no kernel called %s", name);
  return create_kernel(program, &program->result->routines[info - container->kernels], kernel);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_kernel kernel = NULL;
  cl_int error = pin_executable(program);
  if (error == CL_SUCCESS) {
    error = create_named(program, kernel_name, &kernel);
    count_kernels(program, -1);
  }
  weir_set_error(errcode_ret, error);
  return kernel;
}

static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *found) {
  cl_uint count = program->result->container->kernel_count;
  WEIR_REQUIRE(!kernels || room >= count, CL_INVALID_VALUE, "there are %u kernels, and room for %u",
               count, room);
  for (cl_uint index = 0; kernels && index < count; index++) {
    cl_int error = create_kernel(program, &program->result->routines[index], &kernels[index]);
    if (error != CL_SUCCESS) {
      while (index--)
        weir_discard(kernels[index]);
      return error;
    }
  }
  if (found)
    *found = count;
  return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
  WEIR_ENTER();
  WEIR_TRY(pin_executable(program));
  cl_int error = create_all(program, num_kernels, kernels, num_kernels_ret);
  count_kernels(program, -1);
  return error;
}

static cl_int clone_kernel(cl_kernel source, cl_kernel *clone) {
  WEIR_CHECK(source, weir_kernel_kind);
  WEIR_TRY(create_kernel(source->program, source->routine, clone));
  memcpy((*clone)->bindings, source->bindings,
         source->info->argument_count * sizeof *source->bindings);
  memcpy((*clone)->block, source->block, source->info->argument_bytes);
  (*clone)->follows_svm_pointers = source->follows_svm_pointers;
  return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_kernel clone = NULL;
  weir_set_error(errcode_ret, clone_kernel(source_kernel, &clone));
  return clone;
}

WEIR_RETAIN_AND_RELEASE(clRetainKernel, clReleaseKernel, cl_kernel, weir_kernel_kind)
