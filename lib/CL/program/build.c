/* Building, compiling and linking. Each is over when the call returns, also with a callback. */
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

/* The parameters that the three calls share. */
struct order {
  cl_uint device_count;
  const cl_device_id *devices;
  const char *options;
  void (*notify)(cl_program program, void *user_data);
  void *user_data;
};

static cl_int check_order(const struct order *order, const struct weir_device_list *allowed) {
  WEIR_REQUIRE(order->notify || !order->user_data, CL_INVALID_VALUE,
               "there is user_data but no callback");
  return weir_check_device_subset(allowed, order->device_count, order->devices);
}

static cl_int begin(cl_program program) {
  pthread_mutex_lock(&program->lock);
  bool is_free = program->status != CL_BUILD_IN_PROGRESS && !program->attached_kernels;
  if (is_free)
    program->status = CL_BUILD_IN_PROGRESS;
  pthread_mutex_unlock(&program->lock);
  WEIR_REQUIRE(is_free, CL_INVALID_OPERATION, "the program has kernels, or is being built");
  return CL_SUCCESS;
}

/* Picks the first error from a log that may start with warnings. */
static void explain(const char *log) {
  const char *line = log ? strstr(log, "error: ") : NULL;
  while (line && line > log && line[-1] != '\n')
    line--;
  line = line ? line : "see the build log";
  weir_explain_failure("the build failed", "%.*s", (int)strcspn(line, "\n"), line);
}

static cl_int conclude(cl_program program, const struct order *order, cl_int error,
                       struct weir_build_result built) {
  struct weir_executable *result = built.container ? weir_executable_create(built.container) : NULL;
  if (error == CL_SUCCESS && !result)
    error = WEIR_NO_MEMORY();
  else if (error != CL_SUCCESS)
    explain(built.log);
  pthread_mutex_lock(&program->lock);
  struct weir_executable *old = program->result;
  free(program->options);
  free(program->log);
  program->options = strdup(order->options ? order->options : "");
  program->log = built.log;
  program->result = result;
  program->status = result ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  pthread_mutex_unlock(&program->lock);
  weir_drop(old);
  if (order->notify)
    order->notify(program, order->user_data);
  return error;
}

static struct weir_bytes source_of(cl_program program) {
  return (struct weir_bytes){program->source, program->source_length};
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *),
                      void *user_data) {
  WEIR_ENTER();
  WEIR_CHECK(program, weir_program_kind);
  struct order order = {num_devices, device_list, options, pfn_notify, user_data};
  WEIR_TRY(check_order(&order, &program->devices));
  WEIR_REQUIRE(program->source || program->binary, CL_INVALID_OPERATION,
               "a linked program cannot be built");
  WEIR_TRY(begin(program));
  struct weir_build_result built = {0};
  cl_int error = program->source ? weir_build_source(source_of(program), options, &built)
                                 : weir_build_binary(program->binary, options, &built);
  return conclude(program, &order, error, built);
}

static cl_int check_headers(cl_uint count, const cl_program *headers, const char *const *names) {
  WEIR_REQUIRE(!count == !headers && !count == !names, CL_INVALID_VALUE,
               "the lists of headers and their length disagree");
  for (cl_uint index = 0; index < count; index++) {
    WEIR_CHECK(headers[index], weir_program_kind);
    WEIR_REQUIRE(names[index], CL_INVALID_VALUE, "the name of header %u is NULL", index);
    WEIR_REQUIRE(headers[index]->source, CL_INVALID_OPERATION, "header %u has no source", index);
  }
  return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        void (*pfn_notify)(cl_program, void *), void *user_data) {
  WEIR_ENTER();
  WEIR_CHECK(program, weir_program_kind);
  struct order order = {num_devices, device_list, options, pfn_notify, user_data};
  WEIR_TRY(check_order(&order, &program->devices));
  WEIR_TRY(check_headers(num_input_headers, input_headers, header_include_names));
  WEIR_REQUIRE(program->source, CL_INVALID_OPERATION, "the program has no source");
  WEIR_TRY(begin(program));
  struct weir_build_result built = {0};
  struct weir_source_file *headers = calloc((size_t)num_input_headers + 1, sizeof *headers);
  if (!headers)
    return conclude(program, &order, CL_OUT_OF_HOST_MEMORY, built);
  for (cl_uint index = 0; index < num_input_headers; index++)
    headers[index] =
        (struct weir_source_file){header_include_names[index], source_of(input_headers[index])};
  cl_int error =
      weir_compile_source(source_of(program), options, headers, num_input_headers, &built);
  free(headers);
  return conclude(program, &order, error, built);
}

/* The containers to link, and holds that keep them even if an input is compiled anew. */
struct inputs {
  const struct weir_container **containers;
  struct weir_executable **held;
  cl_uint count;
};

static cl_int add_input(struct inputs *inputs, cl_context context, cl_program program) {
  WEIR_CHECK(program, weir_program_kind);
  WEIR_REQUIRE(program->context == context, CL_INVALID_CONTEXT, "an input is of another context");
  pthread_mutex_lock(&program->lock);
  const struct weir_container *container =
      program->status == CL_BUILD_IN_PROGRESS ? NULL : weir_program_container(program);
  inputs->containers[inputs->count] = container;
  inputs->held[inputs->count++] = weir_hold(program->result);
  pthread_mutex_unlock(&program->lock);
  WEIR_REQUIRE(container && container->type != WEIR_BINARY_EXECUTABLE, CL_INVALID_OPERATION,
               "an input is neither a compiled object nor a library");
  return CL_SUCCESS;
}

static cl_int link_inputs(cl_context context, const struct order *order,
                          const struct inputs *inputs, cl_program *program) {
  struct weir_build_result built = {0};
  cl_int error = weir_link_binaries(inputs->containers, inputs->count, order->options, &built);
  /* A link that fails still yields a program, for the sake of its log. */
  bool has_begun = error == CL_SUCCESS || error == CL_LINK_PROGRAM_FAILURE;
  cl_int refusal = has_begun
                       ? weir_create_program(context, order->device_count, order->devices, program)
                       : error;
  if (refusal == CL_SUCCESS)
    return conclude(*program, order, error, built);
  explain(built.log);
  weir_container_free(built.container);
  free(built.log);
  return refusal;
}

static cl_int link_programs(cl_context context, const struct order *order, cl_uint count,
                            const cl_program *programs, cl_program *program) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_TRY(check_order(order, &context->devices));
  WEIR_REQUIRE(count && programs, CL_INVALID_VALUE, "the list of inputs is empty");
  struct inputs inputs = {(const struct weir_container **)calloc(count, sizeof(void *)),
                          (struct weir_executable **)calloc(count, sizeof(void *)), 0};
  cl_int error = inputs.containers && inputs.held ? CL_SUCCESS : WEIR_NO_MEMORY();
  for (cl_uint index = 0; index < count && error == CL_SUCCESS; index++)
    error = add_input(&inputs, context, programs[index]);
  if (error == CL_SUCCESS)
    error = link_inputs(context, order, &inputs, program);
  while (inputs.count)
    weir_drop(inputs.held[--inputs.count]);
  free((void *)inputs.containers);
  free((void *)inputs.held);
  return error;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, void (*pfn_notify)(cl_program, void *),
                         void *user_data, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_program program = NULL;
  struct order order = {num_devices, device_list, options, pfn_notify, user_data};
  weir_set_error(errcode_ret,
                 link_programs(context, &order, num_input_programs, input_programs, &program));
  return program;
}
