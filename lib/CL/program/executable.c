/* Creating and destroying executables. */
#include "program/executable.h"

#include <stdlib.h>

static void destroy_executable(void *object) {
  struct weir_executable *executable = object;
  for (uint32_t index = 0; executable->routines && index < executable->container->kernel_count;
       index++) {
    weir_unload_routine(&executable->routines[index]);
    pthread_mutex_destroy(&executable->routines[index].lock);
  }
  free(executable->routines);
  for (cl_uint device = 0; executable->variables && device < executable->device_count; device++)
    free(executable->variables[device]);
  free((void *)executable->variables);
  weir_container_free(executable->container);
}

static struct weir_kind executable_kind =
    WEIR_KIND("an executable", struct weir_executable, CL_INVALID_PROGRAM, destroy_executable);

static bool prepare_to_run(struct weir_executable *executable) {
  const struct weir_container *container = executable->container;
  executable->routines = calloc(container->kernel_count + 1, sizeof *executable->routines);
  if (!executable->routines)
    return false;
  for (uint32_t index = 0; index < container->kernel_count; index++) {
    executable->routines[index].executable = executable;
    executable->routines[index].info = &container->kernels[index];
    pthread_mutex_init(&executable->routines[index].lock, NULL);
  }
  if (container->data.size)
    executable->variables =
        (void *_Atomic *)calloc(executable->device_count, sizeof *executable->variables);
  return executable->variables || !container->data.size;
}

struct weir_executable *weir_executable_create(struct weir_container *container,
                                               cl_context context) {
  struct weir_executable *executable = weir_new_object(&executable_kind);
  if (!executable) {
    weir_container_free(container);
    return NULL;
  }
  executable->container = container;
  executable->device_count = context->devices.count;
  bool is_ready = container->type != WEIR_BINARY_EXECUTABLE || prepare_to_run(executable);
  struct weir_executable *held = is_ready ? weir_hold(executable) : NULL;
  weir_discard(executable);
  return held;
}

cl_int weir_program_variables(struct weir_executable *executable, cl_uint device,
                              void **variables) {
  *variables = executable->variables ? atomic_load(&executable->variables[device]) : NULL;
  if (*variables || !executable->variables)
    return CL_SUCCESS;
  void *created = weir_program_data_create(executable->container);
  if (!created)
    return WEIR_NO_MEMORY();
  if (atomic_compare_exchange_strong(&executable->variables[device], variables, created))
    *variables = created;
  else
    free(created);
  return CL_SUCCESS;
}
