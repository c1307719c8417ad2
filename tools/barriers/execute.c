/* Builds and launches one case, and compares its buffers with what it expects. */
#include "device.h"
#include "spirv.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
  MISMATCHES_SHOWN = 4
};

struct execution {
  const struct device *device;
  const struct test_case *test;
  FILE *report;
  char *options;
  struct module module; /* empty unless the case goes through SPIR-V */
  cl_program program;
  cl_kernel kernel;
  const struct launch *launch;
  cl_mem buffers[MAX_ARGUMENTS];
  struct mapping mappings[MAX_ARGUMENTS];
};

#define NAMED(status) {status, #status}

static const char *status_name(cl_int status) {
  static const struct {
    cl_int status;
    const char *name;
  } names[] = {
      NAMED(CL_SUCCESS),
      NAMED(CL_OUT_OF_RESOURCES),
      NAMED(CL_OUT_OF_HOST_MEMORY),
      NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      NAMED(CL_BUILD_PROGRAM_FAILURE),
      NAMED(CL_INVALID_BUILD_OPTIONS),
      NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
      NAMED(CL_INVALID_KERNEL_NAME),
      NAMED(CL_INVALID_KERNEL_ARGS),
      NAMED(CL_INVALID_ARG_INDEX),
      NAMED(CL_INVALID_ARG_SIZE),
      NAMED(CL_INVALID_ARG_VALUE),
      NAMED(CL_INVALID_WORK_GROUP_SIZE),
      NAMED(CL_INVALID_WORK_ITEM_SIZE),
  };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (names[i].status == status)
      return names[i].name;
  return "an error";
}

static bool succeeded(const struct execution *run, const char *call, cl_int status) {
  if (status != CL_SUCCESS)
    fprintf(run->report, "%s gave %s (%d)\n", call, status_name(status), status);
  return status == CL_SUCCESS;
}

static cl_int build(const struct execution *run, const char *source, cl_program *program) {
  cl_int status = CL_SUCCESS;
  *program = clCreateProgramWithSource(run->device->context, 1, &source, NULL, &status);
  if (status != CL_SUCCESS)
    return status;
  return clBuildProgram(*program, 1, &run->device->id, run->options, NULL, NULL);
}

static cl_int build_case(struct execution *run) {
  if (!run->module.bytes)
    return build(run, run->test->source, &run->program);
  cl_int status = CL_SUCCESS;
  run->program =
      clCreateProgramWithIL(run->device->context, run->module.bytes, run->module.size, &status);
  if (status != CL_SUCCESS)
    return status;
  return clBuildProgram(run->program, 1, &run->device->id, run->options, NULL, NULL);
}

static void report_build_log(const struct execution *run) {
  size_t size = 0;
  clGetProgramBuildInfo(run->program, run->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log && clGetProgramBuildInfo(run->program, run->device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                   NULL) == CL_SUCCESS)
    fputs(log, run->report);
  free(log);
}

/* The device's own preprocessor decides, under the case's options. */
static bool has_what_it_needs(const struct execution *run) {
  char *source = NULL;
  cl_program probe = NULL;
  if (!run->test->needs)
    return true;
  if (asprintf(&source, "#if !(%s)\n#error\n#endif\nkernel void probe(global int *p) { *p = 0; }\n",
               run->test->needs) < 0)
    err(2, "running a case");
  bool has = build(run, source, &probe) == CL_SUCCESS;
  if (probe)
    clReleaseProgram(probe);
  free(source);
  if (!has)
    fprintf(run->report, "needs %s", run->test->needs);
  return has;
}

static bool group_fits(const struct execution *run) {
  size_t limit = 0;
  size_t items = 1;
  clGetKernelWorkGroupInfo(run->kernel, run->device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                           &limit, NULL);
  for (unsigned i = 0; i < run->launch->dimensions; i++)
    items *= run->launch->local[i];
  if (limit && items > limit)
    fprintf(run->report, "needs groups of %zu, and the device takes %zu", items, limit);
  return !limit || items <= limit;
}

static bool create_buffer(struct execution *run, cl_uint index, size_t size) {
  enum guard guard = run->test->guard;
  void *bytes = run->launch->arguments[index].initial.bytes;
  if (guard)
    bytes = guarded_copy(&run->mappings[index], guard, bytes, size);
  cl_int status = CL_SUCCESS;
  run->buffers[index] =
      clCreateBuffer(run->device->context, guard ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, size,
                     bytes, &status);
  return succeeded(run, "clCreateBuffer", status);
}

static void release_buffers(struct execution *run) {
  for (unsigned i = 0; i < run->launch->argument_count; i++) {
    if (run->buffers[i])
      clReleaseMemObject(run->buffers[i]);
    run->buffers[i] = NULL;
    free_mapping(&run->mappings[i]);
  }
}

static bool set_argument(struct execution *run, cl_uint index) {
  const struct argument *argument = &run->launch->arguments[index];
  bool is_alias = argument->kind == ARGUMENT_ALIAS;
  size_t size = is_alias ? 0 : argument->count * argument->type->size;
  const void *value = argument->initial.bytes;
  if (argument->kind == ARGUMENT_BUFFER && !create_buffer(run, index, size))
    return false;
  if (argument->kind == ARGUMENT_BUFFER || is_alias) {
    size = sizeof(cl_mem);
    value = (const void *)&run->buffers[is_alias ? argument->original : index];
  }
  return succeeded(run, "clSetKernelArg", clSetKernelArg(run->kernel, index, size, value));
}

static size_t report_mismatches(const struct execution *run, unsigned index,
                                const unsigned char *actual) {
  const struct argument *argument = &run->launch->arguments[index];
  const struct values *expected =
      argument->expected.bytes ? &argument->expected : &argument->initial;
  size_t size = argument->type->size;
  size_t wrong = 0;
  for (size_t i = 0; i < argument->count; i++) {
    if (expected->is_free[i] ||
        memcmp(actual + (i * size), expected->bytes + (i * size), size) == 0 ||
        wrong++ >= MISMATCHES_SHOWN)
      continue;
    fprintf(run->report, "argument %u, element %zu: got ", index, i);
    print_element(run->report, argument->type, actual + (i * size));
    fputs(", expected ", run->report);
    print_element(run->report, argument->type, expected->bytes + (i * size));
    fputc('\n', run->report);
  }
  if (wrong > MISMATCHES_SHOWN)
    fprintf(run->report, "argument %u: %zu of %zu are wrong\n", index, wrong, argument->count);
  return wrong;
}

static bool buffer_is_right(const struct execution *run, unsigned index) {
  const struct argument *argument = &run->launch->arguments[index];
  size_t size = argument->count * argument->type->size;
  unsigned char *actual = malloc(size);
  if (!actual)
    err(2, "reading a buffer");
  bool is_right = succeeded(run, "clEnqueueReadBuffer",
                            clEnqueueReadBuffer(run->device->queue, run->buffers[index], CL_TRUE, 0,
                                                size, actual, 0, NULL, NULL)) &&
                  report_mismatches(run, index, actual) == 0;
  free(actual);
  return is_right;
}

/* An error may come from the call, or later through the event. */
static cl_int enqueue(const struct execution *run) {
  const struct launch *launch = run->launch;
  cl_event event = NULL;
  cl_int status = clEnqueueNDRangeKernel(run->device->queue, run->kernel, launch->dimensions,
                                         launch->offset, launch->global,
                                         launch->local[0] ? launch->local : NULL, 0, NULL, &event);
  if (status != CL_SUCCESS)
    return status;
  clWaitForEvents(1, &event);
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  clReleaseEvent(event);
  return status;
}

static enum verdict judge_launch(struct execution *run) {
  if (!run->test->refusal && !group_fits(run))
    return SKIPPED;
  for (cl_uint i = 0; i < run->launch->argument_count; i++)
    if (!set_argument(run, i))
      return CALL_FAILED;
  cl_int status = enqueue(run);
  if (run->test->refusal && strcmp(status_name(status), run->test->refusal) != 0) {
    fprintf(run->report, "the launch gave %s (%d), expected %s\n", status_name(status), status,
            run->test->refusal);
    return CALL_FAILED;
  }
  if (!run->test->refusal && !succeeded(run, "the launch", status))
    return CALL_FAILED;
  enum verdict verdict = PASSED;
  for (unsigned i = 0; i < run->launch->argument_count; i++)
    if (run->buffers[i] && !buffer_is_right(run, i))
      verdict = WRONG_RESULT;
  return verdict;
}

static enum verdict judge(struct execution *run, const char *spirv_compiler) {
  if (!has_what_it_needs(run))
    return SKIPPED;
  if (spirv_compiler)
    run->module = compile_to_spirv(spirv_compiler, run->options, run->test->source, run->report);
  if (spirv_compiler && !run->module.bytes)
    return SKIPPED;
  if (!succeeded(run, "the build", build_case(run))) {
    report_build_log(run);
    return BUILD_FAILED;
  }
  cl_int status = CL_SUCCESS;
  run->kernel = clCreateKernel(run->program, "test", &status);
  if (!succeeded(run, "clCreateKernel(\"test\")", status))
    return CALL_FAILED;
  for (unsigned i = 0; i < run->test->launch_count; i++) {
    run->launch = &run->test->launches[i];
    enum verdict verdict = judge_launch(run);
    release_buffers(run);
    if (verdict > SKIPPED && run->test->launch_count > 1)
      fprintf(run->report, "in launch %u\n", i + 1);
    if (verdict != PASSED)
      return verdict;
  }
  return PASSED;
}

enum verdict execute_case(const struct device *device, const struct test_case *test,
                          const struct worker *worker, FILE *report) {
  struct execution run = {.device = device, .test = test, .report = report};
  if (asprintf(&run.options, "%s %s", test->options ? test->options : "", worker->options) < 0)
    err(2, "running a case");
  enum verdict verdict = judge(&run, worker->spirv_compiler);
  if (run.kernel)
    clReleaseKernel(run.kernel);
  if (run.program)
    clReleaseProgram(run.program);
  free(run.options);
  free(run.module.bytes);
  return verdict;
}
