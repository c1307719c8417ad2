/* Helpers for CMocka tests that run on Weir through the ICD loader. Each fails the test on an
 * error.
 *
 *   cl_kernel kernel = test_kernel("kernel void test(global int *out, int n) { ... }", "");
 *   cl_mem out = test_buffer(sizeof result, NULL);
 *   TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 3));
 *   test_launch(kernel, 64, 16);
 *   test_read(out, result, sizeof result);
 *
 * The driver reads its settings, such as WEIR_METHOD, once per process: set them before the first
 * of these calls, or run the program once for each. */
#ifndef WEIR_TESTS_SUPPORT_H
#define WEIR_TESTS_SUPPORT_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a test that needs no CMocka state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

void test_check_status(cl_int status, cl_int expected, const char *call, const char *file,
                       int line);
#define assert_status(call, expected) test_check_status(call, expected, #call, __FILE__, __LINE__)
#define assert_success(call) test_check_status(call, CL_SUCCESS, #call, __FILE__, __LINE__)

/* The first call opens the first platform, which must be Weir. The queue runs in order. */
cl_platform_id test_platform(void);
cl_device_id test_device(void);
cl_context test_context(void);
cl_command_queue test_queue(void);

/* A program that is not built yet. */
cl_program test_source(const char *source);
/* The log of a program's last build, for the caller to free. */
char *test_build_log(cl_program program);
/* A failure shows the log. */
cl_program test_program(const char *source, const char *options);
cl_kernel test_kernel_of(cl_program program, const char *name);
/* The kernel called `test`. Releasing it releases its program. */
cl_kernel test_kernel(const char *source, const char *options);

/* Holds a copy of `contents`, or else bytes of TEST_UNWRITTEN. */
enum {
  TEST_UNWRITTEN = 0xA5
};
cl_mem test_buffer(size_t bytes, const void *contents);
void test_read(cl_mem buffer, void *contents, size_t bytes);

struct test_argument {
  size_t size;
  const void *value;
};

#define TEST_BUFFER(buffer)                                                                        \
  ((struct test_argument){sizeof(cl_mem), (const void *)&(cl_mem){buffer}})
#define TEST_LOCAL(bytes) ((struct test_argument){(bytes), NULL})
#define TEST_VALUE(type, ...) ((struct test_argument){sizeof(type), &(type){__VA_ARGS__}})

/* Sets the arguments from the first on. */
void test_set_arguments(cl_kernel kernel, const struct test_argument *arguments, size_t count);
#define TEST_ARGUMENTS(kernel, ...)                                                                \
  test_set_arguments(kernel, (struct test_argument[]){__VA_ARGS__},                                \
                     TEST_COUNT(((struct test_argument[]){__VA_ARGS__})))

/* Both wait for the end. A local size of 0 or NULL leaves it to the driver. */
void test_launch(cl_kernel kernel, size_t global_size, size_t local_size);
void test_launch_range(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                       const size_t *global_size, const size_t *local_size);

#endif
