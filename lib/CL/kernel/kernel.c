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
  free((void *)kernel->routines);
  free(kernel->bindings);
  free(kernel->block);
  count_kernels(kernel->program, -1);
  weir_drop(kernel->program);
}

struct weir_kind weir_kernel_kind =
    WEIR_KIND("a kernel", struct _cl_kernel, CL_INVALID_KERNEL, destroy_kernel);

/* Counts as a kernel of the program until count_kernels undoes it, which keeps the executable. */
static cl_int pin_executable(cl_program program, struct weir_executable **executable) {
  WEIR_CHECK(program, weir_program_kind);
  pthread_mutex_lock(&program->lock);
  cl_int error = weir_first_executable(program, executable);
  program->attached_kernels += error == CL_SUCCESS;
  pthread_mutex_unlock(&program->lock);
  return error;
}

static bool have_same_arguments(const struct weir_kernel_info *one,
                                const struct weir_kernel_info *other) {
  bool are_same = one->argument_count == other->argument_count;
  for (uint32_t index = 0; are_same && one != other && index < one->argument_count; index++) {
    const struct weir_argument_info *mine = &one->arguments[index];
    const struct weir_argument_info *theirs = &other->arguments[index];
    are_same = mine->kind == theirs->kind && mine->size == theirs->size &&
               mine->access_qualifier == theirs->access_qualifier &&
               strcmp(mine->type_name, theirs->type_name) == 0;
  }
  return are_same;
}

static struct weir_routine *find_routine(struct weir_executable *executable, const char *name) {
  const struct weir_container *container = executable ? executable->container : NULL;
  const struct weir_kernel_info *info = container ? weir_container_kernel(container, name) : NULL;
  return info ? &executable->routines[info - container->kernels] : NULL;
}

/* Whether each device that has an executable has the kernel, with these arguments. */
static bool is_defined_alike(cl_program program, const struct weir_kernel_info *info) {
  for (cl_uint index = 0; index < program->devices.count; index++) {
    struct weir_executable *executable =
        weir_executable_for(program, program->devices.devices[index]);
    const struct weir_routine *routine = find_routine(executable, info->name);
    if (executable && (!routine || !have_same_arguments(info, routine->info)))
      return false;
  }
  return true;
}

static cl_int create_kernel(cl_program program, const struct weir_kernel_info *info,
                            cl_kernel *created) {
  const struct weir_device_list *devices = &program->context->devices;
  cl_kernel kernel = weir_new_object(&weir_kernel_kind);
  if (!kernel)
    return WEIR_NO_MEMORY();
  count_kernels(program, 1);
  kernel->program = weir_hold(program);
  kernel->info = info;
  kernel->routines = (struct weir_routine **)calloc(devices->count, sizeof(void *));
  kernel->bindings = calloc((size_t)kernel->info->argument_count + 1, sizeof *kernel->bindings);
  kernel->block = calloc((size_t)kernel->info->argument_bytes + 1, 1);
  if (!kernel->routines || !kernel->bindings || !kernel->block) {
    weir_discard(kernel);
    return WEIR_NO_MEMORY();
  }
  for (cl_uint index = 0; index < devices->count; index++)
    kernel->routines[index] =
        find_routine(weir_executable_for(program, devices->devices[index]), info->name);
  *created = kernel;
  return CL_SUCCESS;
}

static cl_int create_named(cl_program program, const char *name, cl_kernel *kernel) {
  WEIR_REQUIRE(name, CL_INVALID_VALUE, "the name is NULL");
  const struct weir_routine *routine = NULL;
  for (cl_uint index = 0; index < program->devices.count && !routine; index++)
    routine = find_routine(weir_executable_for(program, program->devices.devices[index]), name);
  WEIR_REQUIRE(routine, CL_INVALID_KERNEL_NAME, "the program has no kernel called %s", name);
  WEIR_REQUIRE(is_defined_alike(program, routine->info), CL_INVALID_KERNEL_DEFINITION,
               "the devices' builds differ in the arguments of %s, or one lacks it", name);
  return create_kernel(program, routine->info, kernel);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_kernel kernel = NULL;
  cl_int error = pin_executable(program, &(struct weir_executable *){NULL});
  if (error == CL_SUCCESS) {
    error = create_named(program, kernel_name, &kernel);
    count_kernels(program, -1);
  }
  weir_set_error(errcode_ret, error);
  return kernel;
}

static cl_int create_all(cl_program program, const struct weir_container *container, cl_uint room,
                         cl_kernel *kernels, cl_uint *found) {
  cl_uint count = 0;
  for (uint32_t index = 0; index < container->kernel_count; index++)
    count += is_defined_alike(program, &container->kernels[index]);
  WEIR_REQUIRE(!kernels || room >= count, CL_INVALID_VALUE, "there are %u kernels, and room for %u",
               count, room);
  for (uint32_t index = 0, made = 0; kernels && made < count; index++) {
    if (!is_defined_alike(program, &container->kernels[index]))
      continue;
    cl_int error = create_kernel(program, &container->kernels[index], &kernels[made]);
    if (error != CL_SUCCESS) {
      while (made--)
        weir_discard(kernels[made]);
      return error;
    }
    made++;
  }
  if (found)
    *found = count;
  return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
  WEIR_ENTER();
  struct weir_executable *executable = NULL;
  WEIR_TRY(pin_executable(program, &executable));
  cl_int error = create_all(program, executable->container, num_kernels, kernels, num_kernels_ret);
  count_kernels(program, -1);
  return error;
}

cl_int weir_clone_kernel(cl_kernel source, cl_kernel *clone) {
  WEIR_CHECK(source, weir_kernel_kind);
  WEIR_TRY(create_kernel(source->program, source->info, clone));
  memcpy((*clone)->bindings, source->bindings,
         source->info->argument_count * sizeof *source->bindings);
  memcpy((*clone)->block, source->block, source->info->argument_bytes);
  (*clone)->indirect_access = source->indirect_access;
  return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_kernel clone = NULL;
  weir_set_error(errcode_ret, weir_clone_kernel(source_kernel, &clone));
  return clone;
}

WEIR_RETAIN_AND_RELEASE(clRetainKernel, clReleaseKernel, cl_kernel, weir_kernel_kind)
