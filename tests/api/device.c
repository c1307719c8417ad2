/* What the device says of itself, as a CPU and as a GPU. Each test has a fresh process. */
#include "api/extension.h"

static cl_ulong number_of(cl_device_info name) {
  cl_ulong number = 0;
  assert_success(clGetDeviceInfo(test_device(), name, sizeof number, &number, NULL));
  return number;
}

TEST_IN_CHILD(the_platform_lists_the_extensions_of_its_device) {
  static const cl_uint names[][2] = {
      {CL_PLATFORM_EXTENSIONS, CL_DEVICE_EXTENSIONS},
      {CL_PLATFORM_EXTENSIONS_WITH_VERSION, CL_DEVICE_EXTENSIONS_WITH_VERSION}};
  for (size_t form = 0; form < TEST_COUNT(names); form++) {
    char platforms[8192] = "";
    char devices[sizeof platforms] = "";
    assert_success(
        clGetPlatformInfo(test_platform(), names[form][0], sizeof platforms, platforms, NULL));
    assert_success(clGetDeviceInfo(test_device(), names[form][1], sizeof devices, devices, NULL));
    assert_memory_equal(platforms, devices, sizeof devices);
    assert_non_null(memmem(platforms, sizeof platforms, "cl_khr_fp64", strlen("cl_khr_fp64")));
  }
}

TEST_IN_CHILD(it_is_opencl_3_1_with_the_extensions_that_this_requires) {
  char text[8192];
  assert_success(clGetPlatformInfo(test_platform(), CL_PLATFORM_VERSION, sizeof text, text, NULL));
  assert_memory_equal(text, "OpenCL 3.1 ", strlen("OpenCL 3.1 "));
  assert_text_answer("OpenCL 3.1 Weir", clGetDeviceInfo, test_device(), CL_DEVICE_VERSION);
  assert_answer(cl_version, CL_MAKE_VERSION(3, 1, 0), clGetPlatformInfo, test_platform(),
                CL_PLATFORM_NUMERIC_VERSION);
  assert_int_equal(number_of(CL_DEVICE_NUMERIC_VERSION), CL_MAKE_VERSION(3, 1, 0));
  static const char *const required[] = {"cl_khr_device_uuid",
                                         "cl_khr_extended_bit_ops",
                                         "cl_khr_integer_dot_product",
                                         "cl_khr_spirv_queries",
                                         "cl_khr_subgroup_extended_types",
                                         "cl_khr_subgroup_rotate",
                                         "cl_khr_subgroup_shuffle ",
                                         "cl_khr_subgroup_shuffle_relative",
                                         "cl_khr_suggested_local_work_size"};
  assert_success(clGetDeviceInfo(test_device(), CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
  for (size_t index = 0; index < TEST_COUNT(required); index++)
    assert_non_null(strstr(text, required[index]));
  /* Khronos' tests refuse a device that lists these. */
  assert_null(strstr(text, "cl_khr_work_group_uniform_arithmetic"));
  assert_null(strstr(text, "cl_khr_spirv_extended_debug_info"));
  assert_success(clGetDeviceInfo(test_device(), CL_DEVICE_IL_VERSION, sizeof text, text, NULL));
  assert_non_null(strstr(text, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4"));
}

TEST_IN_CHILD(vendor_widths_and_fma_are_the_cpus) {
  unsetenv("WEIR_CPU");
  cl_ulong bytes = 16;
  bool has_fma = true;
#ifdef __x86_64__
  bytes <<= !!__builtin_cpu_supports("avx2") + !!__builtin_cpu_supports("avx512bw");
  has_fma = __builtin_cpu_supports("fma");
  if (__builtin_cpu_is("amd") || __builtin_cpu_is("intel"))
    assert_int_equal(number_of(CL_DEVICE_VENDOR_ID), __builtin_cpu_is("amd") ? 0x1022 : 0x8086);
#endif
  assert_in_range(number_of(CL_DEVICE_VENDOR_ID), 1, 0xffff);
  assert_int_equal(number_of(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR), bytes);
  assert_int_equal(number_of(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), bytes / 4);
  assert_int_equal(number_of(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), bytes / 8);
  assert_int_equal(number_of(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), bytes / 2);
  assert_int_equal(!!(number_of(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA), has_fma);
}

TEST_IN_CHILD(code_for_an_old_cpu_has_no_fma) {
#ifdef __x86_64__
  setenv("WEIR_CPU", "x86-64-v2", 1);
  assert_false(number_of(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA);
#endif
}

TEST_IN_CHILD(the_query_for_spills_is_answered) {
  assert_answer(cl_ulong, 0, clGetKernelWorkGroupInfo, test_kernel("kernel void test() {}", ""),
                test_device(), CL_KERNEL_SPILL_MEM_SIZE_INTEL);
}

static cl_device_id open_gpu(void) {
  setenv("WEIR_DEVICE", "gpu", 1);
  cl_device_id device = NULL;
  assert_success(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  return device;
}

TEST_IN_CHILD(as_a_gpu_it_is_found_as_one_and_has_its_limits) {
  cl_device_id device = open_gpu();
  assert_status(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_CPU, 0, NULL, &(cl_uint){0}),
                CL_DEVICE_NOT_FOUND);
  assert_answer(cl_device_type, CL_DEVICE_TYPE_GPU, clGetDeviceInfo, device, CL_DEVICE_TYPE);
  assert_answer(size_t, 1024, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  assert_answer(cl_ulong, 64 << 10, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
  assert_answer(cl_uint, CL_LOCAL, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_TYPE);
  cl_kernel kernel = test_kernel("kernel void test(global int *out, local int *tile) {\n"
                                 "  atomic_max(out, get_sub_group_local_id() + 1);\n"
                                 "}\n",
                                 "-cl-std=CL3.0");
  assert_answer(size_t, 1024, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  assert_answer(size_t, 32, clGetKernelWorkGroupInfo, kernel, device,
                CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  assert_answer(size_t, 32, clGetKernelSubGroupInfo, kernel, device,
                CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof(size_t), &(size_t){256});
  cl_mem out = test_buffer(sizeof(cl_int), &(cl_int){0});
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_LOCAL(64 << 10));
  test_launch(kernel, 1024, 1024);
  assert_int_equal(first_int(out), 32);
  const size_t large[] = {64, 32};
  assert_status(clEnqueueNDRangeKernel(test_queue(), kernel, 2, NULL, large, large, NO_EVENTS),
                CL_INVALID_WORK_GROUP_SIZE);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_LOCAL((64 << 10) + 1));
  assert_status(enqueue_items(test_queue(), kernel, 1, 1, NULL), CL_OUT_OF_RESOURCES);
}

static void read_uuid(cl_device_id device, cl_device_info name, cl_uchar *uuid) {
  size_t size = 0;
  assert_success(clGetDeviceInfo(device, name, CL_UUID_SIZE_KHR, uuid, &size));
  assert_int_equal(size, CL_UUID_SIZE_KHR);
  assert_int_equal(uuid[6] >> 4, 8);
  assert_int_equal(uuid[8] >> 6, 2);
}

TEST_IN_CHILD(uuids_tell_the_driver_and_each_device_apart) {
  setenv("WEIR_THREADS", "2", true);
  cl_device_id devices[3] = {test_device()};
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  assert_success(clCreateSubDevices(devices[0], equally, 2, devices + 1, NULL));
  cl_uchar uuids[4][CL_UUID_SIZE_KHR];
  read_uuid(devices[0], CL_DRIVER_UUID_KHR, uuids[3]);
  for (int index = 2; index >= 0; index--) {
    read_uuid(devices[index], CL_DEVICE_UUID_KHR, uuids[index]);
    for (int other = index + 1; other < 4; other++)
      assert_memory_not_equal(uuids[index], uuids[other], CL_UUID_SIZE_KHR);
    assert_success(clReleaseDevice(devices[index]));
  }
  assert_answer(cl_bool, CL_FALSE, clGetDeviceInfo, devices[0], CL_DEVICE_LUID_VALID_KHR);
}

TEST_IN_CHILD(a_queue_is_created_by_the_khr_name) {
  const cl_queue_properties_khr properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue queue = CREATE(EXTENSION(clCreateCommandQueueWithPropertiesKHR), test_context(),
                                  test_device(), properties);
  assert_answer(cl_bitfield, CL_QUEUE_PROFILING_ENABLE, clGetCommandQueueInfo, queue,
                CL_QUEUE_PROPERTIES);
  assert_success(clReleaseCommandQueue(queue));
  assert_null(clGetExtensionFunctionAddressForPlatform(test_platform(), "clCreateNothingKHR"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_platform_lists_the_extensions_of_its_device),
      cmocka_unit_test(it_is_opencl_3_1_with_the_extensions_that_this_requires),
      cmocka_unit_test(vendor_widths_and_fma_are_the_cpus),
      cmocka_unit_test(code_for_an_old_cpu_has_no_fma),
      cmocka_unit_test(the_query_for_spills_is_answered),
      cmocka_unit_test(as_a_gpu_it_is_found_as_one_and_has_its_limits),
      cmocka_unit_test(uuids_tell_the_driver_and_each_device_apart),
      cmocka_unit_test(a_queue_is_created_by_the_khr_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
