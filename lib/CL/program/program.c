/* Creating programs. */
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void destroy_program(void *object) {
  cl_program program = object;
  for (cl_uint index = 0; program->builds && index < program->devices.count; index++) {
    struct weir_build *build = &program->builds[index];
    weir_drop(build->binary);
    weir_drop(build->result);
    free(build->log);
    free(build->options);
  }
  free(program->builds);
  pthread_mutex_destroy(&program->lock);
  free(program->source);
  free(program->il);
  free(program->specialised);
  weir_device_list_clear(&program->devices);
  weir_drop(program->context);
}

struct weir_kind weir_program_kind =
    WEIR_KIND("a program", struct _cl_program, CL_INVALID_PROGRAM, destroy_program);

cl_int weir_check_device_subset(const struct weir_device_list *allowed, cl_uint count,
                                const cl_device_id *devices) {
  WEIR_REQUIRE(!count == !devices, CL_INVALID_VALUE, "the list of devices and its length disagree");
  for (cl_uint index = 0; index < count; index++)
    WEIR_TRY(weir_check_listed(allowed, devices[index]));
  return CL_SUCCESS;
}

cl_int weir_create_program(cl_context context, cl_uint count, const cl_device_id *devices,
                           cl_program *created) {
  cl_program program = weir_new_object(&weir_program_kind);
  if (!program)
    return WEIR_NO_MEMORY();
  pthread_mutex_init(&program->lock, NULL);
  program->context = weir_hold(context);
  cl_int error =
      weir_device_list_init(&program->devices, count ? devices : context->devices.devices,
                            count ? count : context->devices.count);
  if (error == CL_SUCCESS &&
      !(program->builds = calloc(program->devices.count, sizeof *program->builds)))
    error = WEIR_NO_MEMORY();
  for (cl_uint index = 0; program->builds && index < program->devices.count; index++)
    program->builds[index].status = CL_BUILD_NONE;
  if (error == CL_SUCCESS)
    *created = program;
  else
    weir_discard(program);
  return error;
}

struct weir_executable *weir_binary_of(const struct weir_build *build) {
  return build->result ? build->result : build->binary;
}

static const struct weir_build *inherited_build(cl_program program, cl_device_id device) {
  for (; device; device = device->parent) {
    cl_uint index = weir_device_index(&program->devices, device);
    const struct weir_build *build = &program->builds[index];
    if (index < program->devices.count && (build->status != CL_BUILD_NONE || build->binary))
      return build;
  }
  return NULL;
}

const struct weir_build *weir_build_for(cl_program program, cl_device_id device) {
  const struct weir_build *build = inherited_build(program, device);
  return build ? build : &program->builds[weir_device_index(&program->devices, device)];
}

struct weir_executable *weir_binary_for(cl_program program, cl_device_id device) {
  const struct weir_build *build = inherited_build(program, device);
  return build && build->status != CL_BUILD_IN_PROGRESS ? weir_binary_of(build) : NULL;
}

/* Some programs skip clBuildProgram for a binary, which other platforms allow. */
struct weir_executable *weir_executable_for(cl_program program, cl_device_id device) {
  const struct weir_build *build = inherited_build(program, device);
  if (!build || build->status == CL_BUILD_IN_PROGRESS)
    return NULL;
  struct weir_executable *found = build->status == CL_BUILD_NONE ? build->binary : build->result;
  return found && found->routines ? found : NULL;
}

cl_int weir_first_executable(cl_program program, struct weir_executable **executable) {
  *executable = NULL;
  bool is_building = false;
  for (cl_uint index = 0; index < program->devices.count; index++) {
    is_building |= program->builds[index].status == CL_BUILD_IN_PROGRESS;
    if (!*executable)
      *executable = weir_executable_for(program, program->devices.devices[index]);
  }
  WEIR_REQUIRE(*executable && !is_building, CL_INVALID_PROGRAM_EXECUTABLE,
               "the program has not been built into an executable");
  return CL_SUCCESS;
}

/* Programs often count a string's closing NUL in its length. */
static size_t length_of(const char *const *strings, const size_t *lengths, cl_uint index) {
  if (!lengths || !lengths[index])
    return strlen(strings[index]);
  size_t length = lengths[index];
  while (length && !strings[index][length - 1])
    length--;
  return length;
}

static cl_int create_with_source(cl_context context, cl_uint count, const char *const *strings,
                                 const size_t *lengths, cl_program *program) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_REQUIRE(count && strings, CL_INVALID_VALUE, "the list of strings is empty");
  size_t total = 0;
  for (cl_uint index = 0; index < count; index++) {
    WEIR_REQUIRE(strings[index], CL_INVALID_VALUE, "string %u is NULL", index);
    total += length_of(strings, lengths, index);
  }
  char *source = malloc(total + 1);
  if (!source)
    return WEIR_NO_MEMORY();
  char *end = source;
  for (cl_uint index = 0; index < count; index++)
    end = mempcpy(end, strings[index], length_of(strings, lengths, index));
  *end = '\0';
  cl_int error = weir_create_program(context, 0, NULL, program);
  if (error != CL_SUCCESS) {
    free(source);
    return error;
  }
  (*program)->source = source;
  (*program)->source_length = total;
  return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_program program = NULL;
  weir_set_error(errcode_ret, create_with_source(context, count, strings, lengths, &program));
  return program;
}

static cl_int open_binary(cl_program program, cl_device_id device, struct weir_bytes bytes) {
  WEIR_REQUIRE(bytes.data && bytes.size, CL_INVALID_VALUE, "a binary is empty");
  struct weir_executable *binary = NULL;
  for (cl_uint index = 0; index < program->devices.count && !binary; index++) {
    struct weir_executable *other = program->builds[index].binary;
    if (other && other->container->stored.size == bytes.size &&
        memcmp(other->container->stored.data, bytes.data, bytes.size) == 0)
      binary = weir_hold(other);
  }
  if (!binary) {
    struct weir_container *container = weir_container_open(bytes.data, bytes.size);
    WEIR_REQUIRE(container || errno == ENOMEM, CL_INVALID_BINARY,
                 "the binary is damaged, or is not one of Weir's");
    binary = container ? weir_executable_create(container, program->context) : NULL;
  }
  struct weir_build *build = &program->builds[weir_device_index(&program->devices, device)];
  weir_drop(build->binary);
  build->binary = binary;
  return binary ? CL_SUCCESS : WEIR_NO_MEMORY();
}

static cl_int create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                 const size_t *lengths, const unsigned char *const *binaries,
                                 cl_int *statuses, cl_program *program) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_REQUIRE(count, CL_INVALID_VALUE, "the list of devices is empty");
  WEIR_TRY(weir_check_device_subset(&context->devices, count, devices));
  WEIR_REQUIRE(lengths && binaries, CL_INVALID_VALUE, "lengths or binaries is NULL");
  cl_program created = NULL;
  WEIR_TRY(weir_create_program(context, count, devices, &created));
  cl_int error = CL_SUCCESS;
  for (cl_uint index = 0; index < count; index++) {
    cl_int status =
        open_binary(created, devices[index], (struct weir_bytes){binaries[index], lengths[index]});
    if (statuses)
      statuses[index] = status;
    error = error == CL_SUCCESS ? status : error;
  }
  if (error == CL_SUCCESS)
    *program = created;
  else
    weir_discard(created);
  return error;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_program program = NULL;
  weir_set_error(errcode_ret, create_with_binary(context, num_devices, device_list, lengths,
                                                 binaries, binary_status, &program));
  return program;
}

WEIR_RETAIN_AND_RELEASE(clRetainProgram, clReleaseProgram, cl_program, weir_program_kind)
