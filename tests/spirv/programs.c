/* The API around SPIR-V: creating programs, specialisation constants, linking, binaries, the
 * host's access to variables, and the device's queries. */
#include "support/support.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#define OP(name, ...)                                                                              \
  (sizeof((uint32_t[]){0, __VA_ARGS__}) / sizeof(uint32_t)) << SpvWordCountShift | SpvOp##name,    \
      __VA_ARGS__
#define BARE(name) 1 << SpvWordCountShift | SpvOp##name

enum {
  VOID = 1,
  BOOL,
  LONG,
  POINTER,
  KERNEL_TYPE,
  FUNCTION_TYPE,
  NUMBER,
  FLAG,
  ONE,
  TOTAL,
  KERNEL,
  OUT,
  START,
  IMPORTED,
  PARAMETER,
  CHOSEN,
  CALLED,
  OLD,
  NEW,
  BOUND
};

enum {
  NUMBER_ID = 7,
  FLAG_ID = 9,
  HOST_ACCESS = 6147,
  READ_WRITE = 3
};

/* long total = 1;
 * kernel void k(global long *out) { *out = total += f(FLAG ? NUMBER : 1); } */
/* clang-format off */
static const uint32_t MODULE[] = {
    SpvMagicNumber, 0x10000, 0, BOUND, 0,
    OP(Capability, SpvCapabilityKernel),
    OP(MemoryModel, SpvAddressingModelPhysical64, SpvMemoryModelOpenCL),
    OP(EntryPoint, SpvExecutionModelKernel, KERNEL, 'k'),
    OP(ExecutionMode, KERNEL, SpvExecutionModeLocalSize, 1, 1, 1),
    OP(Name, OUT, 'o'),
    OP(Decorate, NUMBER, SpvDecorationSpecId, NUMBER_ID),
    OP(Decorate, FLAG, SpvDecorationSpecId, FLAG_ID),
    OP(Decorate, IMPORTED, SpvDecorationLinkageAttributes, 'f', SpvLinkageTypeImport),
    OP(Decorate, TOTAL, HOST_ACCESS, READ_WRITE, 't'),
    OP(TypeVoid, VOID),
    OP(TypeBool, BOOL),
    OP(TypeInt, LONG, 64, 0),
    OP(TypePointer, POINTER, SpvStorageClassCrossWorkgroup, LONG),
    OP(TypeFunction, KERNEL_TYPE, VOID, POINTER),
    OP(TypeFunction, FUNCTION_TYPE, LONG, LONG),
    OP(SpecConstant, LONG, NUMBER, 5, 0),
    OP(SpecConstantTrue, BOOL, FLAG),
    OP(Constant, LONG, ONE, 1, 0),
    OP(SpecConstantOp, LONG, CHOSEN, SpvOpSelect, FLAG, NUMBER, ONE),
    OP(Variable, POINTER, TOTAL, SpvStorageClassCrossWorkgroup, ONE),
    OP(Function, LONG, IMPORTED, 0, FUNCTION_TYPE),
    OP(FunctionParameter, LONG, PARAMETER),
    BARE(FunctionEnd),
    OP(Function, VOID, KERNEL, 0, KERNEL_TYPE),
    OP(FunctionParameter, POINTER, OUT),
    OP(Label, START),
    OP(FunctionCall, LONG, CALLED, IMPORTED, CHOSEN),
    OP(Load, LONG, OLD, TOTAL),
    OP(IAdd, LONG, NEW, OLD, CALLED),
    OP(Store, TOTAL, NEW),
    OP(Store, OUT, NEW),
    BARE(Return),
    BARE(FunctionEnd),
};
/* clang-format on */

static cl_program create(void) {
  cl_int status;
  cl_program program = clCreateProgramWithIL(test_context(), MODULE, sizeof MODULE, &status);
  assert_success(status);
  return program;
}

/* With an f that multiplies by ten. */
static cl_program link_with_source(cl_program module) {
  cl_program parts[] = {module, test_source("long f(long x) { return 10 * x; }")};
  for (size_t i = 0; i < TEST_COUNT(parts); i++)
    assert_success(clCompileProgram(parts[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
  cl_int status;
  cl_program linked = clLinkProgram(test_context(), 0, NULL, "", 2, parts, NULL, NULL, &status);
  assert_success(status);
  assert_success(clReleaseProgram(parts[1]));
  return linked;
}

static cl_long run(cl_program program) {
  cl_long result = 0;
  cl_kernel kernel = test_kernel_of(program, "k");
  cl_mem out = test_buffer(sizeof result, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out));
  test_launch(kernel, 1, 1);
  test_read(out, &result, sizeof result);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
  return result;
}

static cl_long link_and_run(cl_program module) {
  cl_program linked = link_with_source(module);
  cl_long result = run(linked);
  assert_success(clReleaseProgram(linked));
  return result;
}

TEST(constants_count_from_the_next_build) {
  cl_program module = create();
  assert_int_equal(link_and_run(module), 51);
  assert_success(clSetProgramSpecializationConstant(module, NUMBER_ID, 8, &(cl_long){1L << 40}));
  assert_int_equal(link_and_run(module), 1 + (10L << 40));
  assert_success(clSetProgramSpecializationConstant(module, FLAG_ID, 1, &(cl_uchar){0}));
  assert_int_equal(link_and_run(module), 11);

  uint32_t words[TEST_COUNT(MODULE)];
  assert_success(clGetProgramInfo(module, CL_PROGRAM_IL, sizeof words, words, NULL));
  assert_memory_equal(words, MODULE, sizeof words);
  assert_success(clReleaseProgram(module));
}

TEST(wrong_constants_are_refused) {
  cl_program module = create(), source = test_source("");
  cl_long value = 0;
  assert_status(clSetProgramSpecializationConstant(module, 8, 8, &value), CL_INVALID_SPEC_ID);
  assert_status(clSetProgramSpecializationConstant(module, NUMBER_ID, 4, &value), CL_INVALID_VALUE);
  assert_status(clSetProgramSpecializationConstant(module, FLAG_ID, 4, &value), CL_INVALID_VALUE);
  assert_status(clSetProgramSpecializationConstant(module, FLAG_ID, 1, NULL), CL_INVALID_VALUE);
  assert_status(clSetProgramSpecializationConstant(source, FLAG_ID, 1, &value), CL_INVALID_PROGRAM);
  assert_success(clReleaseProgram(module));
  assert_success(clReleaseProgram(source));
}

TEST(what_is_no_module_is_refused) {
  const struct {
    const void *bytes;
    size_t size;
  } inputs[] = {{NULL, 4},
                {MODULE, 0},
                {MODULE, sizeof MODULE - 1},
                {MODULE, 6 * sizeof *MODULE},
                {"kernel void k(void) {}  ", 24},
                {(uint32_t[]){SpvMagicNumber, 0x20000, 0, 1, 0, BARE(Nop)}, 24}};
  for (size_t i = 0; i < TEST_COUNT(inputs); i++) {
    cl_int status;
    assert_null(clCreateProgramWithIL(test_context(), inputs[i].bytes, inputs[i].size, &status));
    assert_status(status, CL_INVALID_VALUE);
  }
}

TEST(a_missing_import_is_named) {
  cl_program module = create();
  assert_status(clBuildProgram(module, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
  char *log = test_build_log(module);
  assert_non_null(strstr(log, "'f' is used but never defined"));
  free(log);
  assert_success(clReleaseProgram(module));
}

static cl_program through_binary(cl_program program) {
  size_t size = 0;
  assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *bytes = malloc(size);
  assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
  cl_program copy = clCreateProgramWithBinary(test_context(), 1, &(cl_device_id){test_device()},
                                              &size, (const unsigned char **)&bytes, NULL, NULL);
  assert_success(clBuildProgram(copy, 0, NULL, "", NULL, NULL));
  free(bytes);
  assert_success(clReleaseProgram(program));
  return copy;
}

typedef cl_int variable_copy(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
                             void *, cl_uint, const cl_event *, cl_event *);

static cl_int copy_variable(const char *call, cl_program program, const char *name, size_t offset,
                            cl_long *value) {
  variable_copy *copy = clGetExtensionFunctionAddressForPlatform(test_platform(), call);
  assert_non_null(copy);
  return copy(test_queue(), program, name, CL_TRUE, sizeof *value, offset, value, 0, NULL, NULL);
}

TEST(the_host_reaches_a_variable_of_a_binary) {
  static const char READ[] = "clEnqueueReadGlobalVariableINTEL";
  static const char WRITE[] = "clEnqueueWriteGlobalVariableINTEL";
  cl_program module = create(), program = through_binary(link_with_source(module));
  cl_long value = 900;
  assert_success(copy_variable(WRITE, program, "t", 0, &value));
  assert_int_equal(run(program), 950);
  assert_success(copy_variable(READ, program, "t", 0, &value));
  assert_int_equal(value, 950);
  assert_status(copy_variable(READ, program, "u", 0, &value), CL_INVALID_ARG_VALUE);
  assert_status(copy_variable(WRITE, program, "t", 1, &value), CL_INVALID_VALUE);
  assert_status(copy_variable(WRITE, module, "t", 0, &value), CL_INVALID_PROGRAM_EXECUTABLE);
  assert_success(clReleaseProgram(program));
  assert_success(clReleaseProgram(module));
}

TEST(a_kernel_is_described) {
  cl_program module = create(), program = link_with_source(module);
  cl_kernel kernel = test_kernel_of(program, "k");
  char text[64];
  assert_success(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
  assert_string_equal(text, "reqd_work_group_size(1,1,1)");
  assert_success(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
  assert_string_equal(text, "long*");
  assert_success(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
  assert_string_equal(text, "o");
  assert_success(clReleaseKernel(kernel));
  assert_success(clReleaseProgram(program));
  assert_success(clReleaseProgram(module));
}

TEST(the_device_lists_its_versions) {
  char text[128];
  assert_success(clGetDeviceInfo(test_device(), CL_DEVICE_IL_VERSION, sizeof text, text, NULL));
  assert_ptr_equal(strstr(text, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4"), text);
  assert_non_null(
      clGetExtensionFunctionAddressForPlatform(test_platform(), "clCreateProgramWithILKHR"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(constants_count_from_the_next_build),
      cmocka_unit_test(wrong_constants_are_refused),
      cmocka_unit_test(what_is_no_module_is_refused),
      cmocka_unit_test(a_missing_import_is_named),
      cmocka_unit_test(the_host_reaches_a_variable_of_a_binary),
      cmocka_unit_test(a_kernel_is_described),
      cmocka_unit_test(the_device_lists_its_versions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
