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

static bool covers(const struct order *order, cl_device_id device) {
  struct weir_device_list listed = {(cl_device_id *)order->devices, order->device_count};
  return !listed.count || weir_device_index(&listed, device) < listed.count;
}

static cl_int begin(cl_program program, const struct order *order) {
  pthread_mutex_lock(&program->lock);
  bool is_free = !program->attached_kernels;
  for (cl_uint index = 0; index < program->devices.count; index++)
    is_free &= !covers(order, program->devices.devices[index]) ||
               program->builds[index].status != CL_BUILD_IN_PROGRESS;
  for (cl_uint index = 0; is_free && index < program->devices.count; index++)
    if (covers(order, program->devices.devices[index]))
      program->builds[index].status = CL_BUILD_IN_PROGRESS;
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

/* What the compiler last gave, which the next device shares if it has the same input. */
struct outcome {
  cl_int error; /* the first of the call */
  char *log;
  struct weir_executable *result;
};

static void take_outcome(struct outcome *outcome, cl_context context, cl_int error,
                         struct weir_build_result built) {
  free(outcome->log);
  weir_drop(outcome->result);
  outcome->log = built.log;
  outcome->result = built.container ? weir_executable_create(built.container, context) : NULL;
  if (error == CL_SUCCESS && !outcome->result)
    error = WEIR_NO_MEMORY();
  else if (error != CL_SUCCESS)
    explain(built.log);
  outcome->error = outcome->error == CL_SUCCESS ? error : outcome->error;
}

static void record(cl_program program, cl_uint device, const struct order *order,
                   const struct outcome *outcome) {
  pthread_mutex_lock(&program->lock);
  struct weir_build *build = &program->builds[device];
  struct weir_executable *old = build->result;
  free(build->options);
  free(build->log);
  build->options = strdup(order->options ? order->options : "");
  build->log = outcome->log ? strdup(outcome->log) : NULL;
  build->result = weir_hold(outcome->result);
  build->status = outcome->result ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  pthread_mutex_unlock(&program->lock);
  weir_drop(old);
}

/* The program may be NULL. */
static cl_int conclude(cl_program program, const struct order *order, struct outcome *outcome) {
  free(outcome->log);
  weir_drop(outcome->result);
  if (program && order->notify)
    order->notify(program, order->user_data);
  return outcome->error;
}

/* Source is the same for all devices. */
static cl_int conclude_for_all(cl_program program, const struct order *order, cl_int error,
                               struct weir_build_result built) {
  struct outcome outcome = {0};
  take_outcome(&outcome, program->context, error, built);
  for (cl_uint index = 0; index < program->devices.count; index++)
    if (covers(order, program->devices.devices[index]))
      record(program, index, order, &outcome);
  return conclude(program, order, &outcome);
}

static cl_int build_binaries(cl_program program, const struct order *order) {
  struct outcome outcome = {0};
  const struct weir_executable *previous = NULL;
  for (cl_uint index = 0; index < program->devices.count; index++) {
    if (!covers(order, program->devices.devices[index]))
      continue;
    const struct weir_executable *binary = program->builds[index].binary;
    if (binary != previous) {
      struct weir_build_result built = {0};
      cl_int error = weir_build_binary(binary->container, order->options, &built);
      take_outcome(&outcome, program->context, error, built);
    }
    previous = binary;
    record(program, index, order, &outcome);
  }
  return conclude(program, order, &outcome);
}

static struct weir_bytes source_of(cl_program program) {
  return (struct weir_bytes){program->source, program->source_length};
}

/* The compiler tells SPIR-V from OpenCL C by its first bytes. */
static cl_int build_il(cl_program program, const struct order *order, bool links) {
  struct weir_build_result built = {0};
  uint32_t *words = weir_specialised_module(program);
  struct weir_bytes module = {words, program->il_bytes};
  cl_int error = !words  ? CL_OUT_OF_HOST_MEMORY
                 : links ? weir_build_source(module, order->options, &built)
                         : weir_compile_source(module, order->options, NULL, 0, &built);
  free(words);
  return conclude_for_all(program, order, error, built);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *),
                      void *user_data) {
  WEIR_ENTER();
  WEIR_CHECK(program, weir_program_kind);
  struct order order = {num_devices, device_list, options, pfn_notify, user_data};
  WEIR_TRY(check_order(&order, &program->devices));
  WEIR_REQUIRE(program->source || program->il || program->builds[0].binary, CL_INVALID_OPERATION,
               "a linked program cannot be built");
  WEIR_TRY(begin(program, &order));
  if (program->il)
    return build_il(program, &order, true);
  if (!program->source)
    return build_binaries(program, &order);
  struct weir_build_result built = {0};
  cl_int error = weir_build_source(source_of(program), options, &built);
  return conclude_for_all(program, &order, error, built);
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
  if (!program->il)
    WEIR_TRY(check_headers(num_input_headers, input_headers, header_include_names));
  WEIR_REQUIRE(program->source || program->il, CL_INVALID_OPERATION, "the program has no source");
  WEIR_TRY(begin(program, &order));
  if (program->il)
    return build_il(program, &order, false);
  struct weir_build_result built = {0};
  struct weir_source_file *headers = calloc((size_t)num_input_headers + 1, sizeof *headers);
  if (!headers)
    return conclude_for_all(program, &order, CL_OUT_OF_HOST_MEMORY, built);
  for (cl_uint index = 0; index < num_input_headers; index++)
    headers[index] =
        (struct weir_source_file){header_include_names[index], source_of(input_headers[index])};
  cl_int error =
      weir_compile_source(source_of(program), options, headers, num_input_headers, &built);
  free(headers);
  return conclude_for_all(program, &order, error, built);
}

/* What is linked for one device, with holds that keep it even if an input is compiled anew. */
struct inputs {
  const cl_program *programs;
  cl_uint count;
  const struct weir_container **containers;
  struct weir_executable **held;
  /* How many the device has, and whether they differ from those of the device before. */
  cl_uint found;
  bool have_changed;
};

static cl_int gather(struct inputs *inputs, cl_device_id device) {
  inputs->found = 0;
  inputs->have_changed = false;
  for (cl_uint index = 0; index < inputs->count; index++) {
    cl_program program = inputs->programs[index];
    pthread_mutex_lock(&program->lock);
    struct weir_executable *binary = weir_binary_for(program, device);
    binary = binary && !binary->routines ? weir_hold(binary) : NULL;
    pthread_mutex_unlock(&program->lock);
    inputs->found += binary != NULL;
    inputs->have_changed |= binary != inputs->held[index];
    weir_drop(inputs->held[index]);
    inputs->held[index] = binary;
    inputs->containers[index] = binary ? binary->container : NULL;
  }
  WEIR_REQUIRE(!inputs->found || inputs->found == inputs->count, CL_INVALID_OPERATION,
               "only some inputs are compiled objects or libraries for a device");
  return CL_SUCCESS;
}

/* A device for which no input is compiled is left out. */
static cl_int link_devices(cl_program program, const struct order *order, struct inputs *inputs,
                           struct outcome *outcome) {
  bool has_linked = false;
  for (cl_uint index = 0; index < program->devices.count; index++) {
    WEIR_TRY(gather(inputs, program->devices.devices[index]));
    if (!inputs->found)
      continue;
    if (inputs->have_changed) {
      struct weir_build_result built = {0};
      cl_int error = weir_link_binaries(inputs->containers, inputs->count, order->options, &built);
      take_outcome(outcome, program->context, error, built);
    }
    record(program, index, order, outcome);
    has_linked = true;
  }
  WEIR_REQUIRE(has_linked, CL_INVALID_OPERATION, "no input is a compiled object or a library");
  return outcome->error;
}

static cl_int link_programs(cl_context context, const struct order *order, cl_uint count,
                            const cl_program *programs, cl_program *program) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_TRY(check_order(order, &context->devices));
  WEIR_REQUIRE(count && programs, CL_INVALID_VALUE, "the list of inputs is empty");
  for (cl_uint index = 0; index < count; index++) {
    WEIR_CHECK(programs[index], weir_program_kind);
    WEIR_REQUIRE(programs[index]->context == context, CL_INVALID_CONTEXT,
                 "an input is of another context");
  }
  WEIR_TRY(weir_create_program(context, order->device_count, order->devices, program));
  struct inputs inputs = {.programs = programs,
                          .count = count,
                          .containers =
                              (const struct weir_container **)calloc(count, sizeof(void *)),
                          .held = (struct weir_executable **)calloc(count, sizeof(void *))};
  struct outcome outcome = {0};
  cl_int error = inputs.containers && inputs.held ? link_devices(*program, order, &inputs, &outcome)
                                                  : WEIR_NO_MEMORY();
  for (cl_uint index = 0; inputs.held && index < count; index++)
    weir_drop(inputs.held[index]);
  free((void *)inputs.containers);
  free((void *)inputs.held);
  /* A link that fails still yields a program, for the sake of its log. */
  if (error != CL_SUCCESS && error != CL_LINK_PROGRAM_FAILURE) {
    weir_discard(*program);
    *program = NULL;
  }
  conclude(*program, order, &outcome);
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
