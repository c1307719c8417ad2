/* Creating programs. */
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void destroy_program(void *object) {
  cl_program program = object;
  weir_drop(program->result);
  free(program->log);
  free(program->options);
  pthread_mutex_destroy(&program->lock);
  weir_container_free(program->binary);
  free(program->source);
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
  program->status = CL_BUILD_NONE;
  cl_int error =
      weir_device_list_init(&program->devices, count ? devices : context->devices.devices,
                            count ? count : context->devices.count);
  if (error == CL_SUCCESS)
    *created = program;
  else
    weir_discard(program);
  return error;
}

const struct weir_container *weir_program_container(cl_program program) {
  return program->result ? program->result->container : program->binary;
}

static bool is_unbuilt_executable(cl_program program) {
  return program->status == CL_BUILD_NONE && program->binary &&
         program->binary->type == WEIR_BINARY_EXECUTABLE;
}

cl_int weir_check_executable(cl_program program) {
  /* Some programs skip clBuildProgram for a binary, which other platforms allow. */
  if (is_unbuilt_executable(program) && !program->result) {
    struct weir_bytes stored = program->binary->stored;
    struct weir_container *copy = weir_container_open(stored.data, stored.size);
    program->result = copy ? weir_executable_create(copy) : NULL;
    if (!program->result)
      return WEIR_NO_MEMORY();
  }
  WEIR_REQUIRE(program->status != CL_BUILD_IN_PROGRESS && program->result &&
                   program->result->routines,
               CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built into an executable");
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

/* Keeps the first container in *kept. */
static cl_int open_binary(const unsigned char *bytes, size_t length, struct weir_container **kept) {
  WEIR_REQUIRE(bytes && length, CL_INVALID_VALUE, "a binary is empty");
  struct weir_container *container = weir_container_open(bytes, length);
  if (!container && errno == ENOMEM)
    return WEIR_NO_MEMORY();
  WEIR_REQUIRE(container, CL_INVALID_BINARY, "the binary is damaged, or is not one of Weir's");
  if (*kept)
    weir_container_free(container);
  else
    *kept = container;
  return CL_SUCCESS;
}

static cl_int create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                 const size_t *lengths, const unsigned char *const *binaries,
                                 cl_int *statuses, cl_program *program) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_REQUIRE(count, CL_INVALID_VALUE, "the list of devices is empty");
  WEIR_TRY(weir_check_device_subset(&context->devices, count, devices));
  WEIR_REQUIRE(lengths && binaries, CL_INVALID_VALUE, "lengths or binaries is NULL");
  struct weir_container *binary = NULL;
  cl_int error = CL_SUCCESS;
  for (cl_uint index = 0; index < count; index++) {
    cl_int status = open_binary(binaries[index], lengths[index], &binary);
    if (statuses)
      statuses[index] = status;
    error = error == CL_SUCCESS ? status : error;
  }
  if (error == CL_SUCCESS)
    error = weir_create_program(context, count, devices, program);
  if (error == CL_SUCCESS)
    (*program)->binary = binary;
  else
    weir_container_free(binary);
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
