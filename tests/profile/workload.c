/* Programs to be profiled, chosen by the argument. None releases anything. */
#include "support/support.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  ITEMS = 1024
};

static const char SOURCE[] = "kernel void lookup(global int *a) {\n"
                             "  int i = get_global_id(0);\n"
                             "  a[i] = a[1024 + (a[i] & 1023)];\n"
                             "}\n"
                             "kernel void größe(global int *a) { a[get_global_id(0)] = 1; }\n"
                             "kernel void meet(volatile global int *a) {\n"
                             "  atomic_inc(a);\n"
                             "  while (atomic_add(a, 0) < 2) {}\n"
                             "}\n";

static _Alignas(128) int host[2 * ITEMS];
static cl_mem buffer;

static cl_kernel kernel_in(const char *source, const char *name) {
  cl_kernel kernel = test_kernel_of(test_program(source, ""), name);
  if (!buffer)
    buffer = clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, sizeof host, host, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffer));
  return kernel;
}

static void launch(cl_kernel kernel, int times, size_t local_size) {
  for (int i = 0; i < times; i++)
    test_launch(kernel, ITEMS, local_size);
}

static void mix(void) {
  launch(kernel_in(SOURCE, "lookup"), 5, 64);
  cl_kernel plain = kernel_in(SOURCE, "größe");
  launch(plain, 1, 16);
  launch(plain, 1, 32);
  int result[4];
  test_read(buffer, result, sizeof result);
}

static void namesakes(void) {
  launch(kernel_in("kernel void twin(global int *a) { *a = 1; }", "twin"), 2, 1);
  launch(kernel_in("kernel void twin(global int *a) { *a = 2; }", "twin"), 3, 1);
}

/* The parent goes on after the child has written. */
static void forks(void) {
  cl_kernel kernel = kernel_in(SOURCE, "lookup");
  launch(kernel, 3, 64);
  if (fork() == 0) {
    launch(kernel, 20, 64);
    exit(EXIT_SUCCESS);
  }
  wait(NULL);
  launch(kernel, 100, 64);
}

static void dies(void) {
  launch(kernel_in(SOURCE, "lookup"), 3, 64);
  assert_success(clEnqueueTask(test_queue(), kernel_in(SOURCE, "meet"), 0, NULL, NULL));
  assert_success(clFlush(test_queue()));
  while (!__atomic_load_n(host, __ATOMIC_SEQ_CST))
    usleep(100);
  raise(SIGKILL);
}

static void overlaps(void) {
  cl_command_queue queue = clCreateCommandQueue(test_context(), test_device(),
                                                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_kernel meet = kernel_in(SOURCE, "meet");
  for (int i = 0; i < 2; i++)
    assert_success(clEnqueueTask(queue, meet, 0, NULL, NULL));
  assert_success(clFinish(queue));
}

static void many(void) {
  cl_kernel kernel = kernel_in(SOURCE, "größe");
  for (int i = 0; i < 250000; i++)
    test_launch(kernel, 1, 1);
}

int main(int count, char **words) {
  static const struct {
    const char *name;
    void (*run)(void);
  } programs[] = {{"mix", mix},   {"namesakes", namesakes}, {"forks", forks},
                  {"dies", dies}, {"overlaps", overlaps},   {"many", many}};
  for (size_t i = 0; count == 2 && i < TEST_COUNT(programs); i++) {
    if (strcmp(words[1], programs[i].name) == 0) {
      programs[i].run();
      return EXIT_SUCCESS;
    }
  }
  return EXIT_FAILURE;
}
