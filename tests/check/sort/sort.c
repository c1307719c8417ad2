/* A radix sort with three kernels on two queues, and the mistakes that people make in one. It runs
 * on any platform, as `sort SORT.CL [NUMBER]`, and says whether the keys come out sorted.
 *
 * A comment `NUMBER KIND: MISTAKE`, here or in sort.cl, marks the line of code that a report of
 * that mistake must name: its own line, or else the next. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WRONG(number) (mistake == (number))
#define AFTER(event, awaits) (awaits), (awaits) ? &(event) : NULL
#define SET(kernel, index, value)                                                                  \
  clSetKernelArg(kernel, index, sizeof(__typeof__(value)), (const void *)&(value))

enum {
  KEYS = 1000,
  BYTES = KEYS * sizeof(cl_uint),
  PASSES = 2,
  DIGITS = 16,
  GROUPS = 16,
  ITEMS = 64,
};

static cl_int mistake;
static cl_context context;
static cl_command_queue transfers, launches;
static cl_kernel count, scan, scatter;
static cl_mem keys[2], counts, starts;
static cl_uint given[KEYS], sorted[KEYS];
static cl_event newest;

static void build(const char *path) {
  char *text = NULL;
  size_t room = 0;
  FILE *file = fopen(path, "re");
  if (!file || getdelim(&text, &room, '\0', file) < 0)
    err(2, "%s", path);
  fclose(file);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, NULL, NULL);
  if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
    errx(2, "%s does not build", path);
  count = clCreateKernel(program, "count", NULL);
  scan = clCreateKernel(program, "scan", NULL);
  scatter = clCreateKernel(program, "scatter", NULL);
  clReleaseProgram(program);
  free(text);
}

static void set_up(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    errx(2, "there is no device");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  transfers = clCreateCommandQueue(context, device, 0, NULL);
  launches = clCreateCommandQueue(context, device,
                                  WRONG(23) ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
  keys[0] = clCreateBuffer(context, WRONG(22) ? CL_MEM_READ_ONLY : 0, BYTES, NULL, NULL);
  keys[1] = clCreateBuffer(context, WRONG(17) ? CL_MEM_WRITE_ONLY : 0, BYTES, NULL, NULL);
  counts = clCreateBuffer(context, 0, sizeof(cl_uint) * DIGITS * (GROUPS - WRONG(19)), NULL, NULL);
  starts = clCreateBuffer(context, 0, sizeof(cl_uint) * DIGITS * GROUPS, NULL, NULL);
}

static void upload(void) {
  for (cl_uint i = 0; i < KEYS; i++)
    given[i] = i * 2654435761U >> 24;
  // 24 race: The upload does not block, and its array is reused
  // 25 race: The first launch does not wait for the upload
  clEnqueueWriteBuffer(transfers, keys[0], false, 0, WRONG(16) ? KEYS : BYTES, given, 0, NULL,
                       &newest);
  if (WRONG(24))
    memset(given, 0, BYTES);
  if (WRONG(18))
    clEnqueueMapBuffer(transfers, keys[0], true, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
  clFlush(transfers);
}

static void sort_by_digit(cl_int pass) {
  const size_t items = ITEMS;
  const size_t all = (size_t)GROUPS * ITEMS;
  const cl_int length = KEYS;
  cl_mem from = keys[WRONG(20) ? 0 : pass % 2];
  cl_mem to = keys[WRONG(20) ? 0 : (pass + 1) % 2];
  SET(count, 0, mistake), SET(count, 1, from), SET(count, 2, length), SET(count, 3, pass);
  SET(count, 4, counts);
  SET(scan, 0, mistake), SET(scan, 1, counts), SET(scan, 2, starts);
  SET(scatter, 0, mistake), SET(scatter, 1, from), SET(scatter, 2, length), SET(scatter, 3, pass);
  SET(scatter, 4, starts), SET(scatter, 5, to);
  clSetKernelArg(scatter, 6, WRONG(21) ? ITEMS : ITEMS * sizeof(cl_uint), NULL);
  // 26 api: The global size is not rounded up
  clEnqueueNDRangeKernel(launches, count, 1, NULL, WRONG(26) ? &(size_t){KEYS} : &all, &items,
                         AFTER(newest, !WRONG(25)), NULL);
  // 23 race: The queue runs out of order, with no events
  clEnqueueNDRangeKernel(launches, scan, 1, NULL, &items, &items, 0, NULL, NULL);
  if (!WRONG(27) || pass == 0)
    clReleaseEvent(newest);
  // 27 leak: An event is not released
  clEnqueueNDRangeKernel(launches, scatter, 1, NULL, &all, &items, 0, NULL, &newest);
  clFlush(launches);
}

static bool download(void) {
  // 28 race: The download does not wait for the last launch
  // 29 race: The download does not block, and its array is read
  clEnqueueReadBuffer(transfers, keys[0], !WRONG(29), 0, BYTES, sorted, AFTER(newest, !WRONG(28)),
                      NULL);
  for (int i = 1; i < KEYS; i++)
    if (sorted[i - 1] > sorted[i])
      return false;
  return sorted[KEYS - 1] > 0;
}

static void tear_down(void) {
  clFinish(transfers), clFinish(launches);
  clReleaseEvent(newest);
  clReleaseKernel(count), clReleaseKernel(scan), clReleaseKernel(scatter);
  clReleaseMemObject(keys[0]), clReleaseMemObject(keys[1]);
  clReleaseMemObject(counts), clReleaseMemObject(starts);
  clReleaseCommandQueue(transfers), clReleaseCommandQueue(launches);
  clReleaseContext(context);
}

int main(int word_count, char **words) {
  if (word_count < 2)
    errx(2, "usage: sort SORT.CL [NUMBER]");
  mistake = word_count > 2 ? (cl_int)strtol(words[2], NULL, 10) : 0;
  set_up();
  build(words[1]);
  upload();
  for (cl_int pass = 0; pass < PASSES; pass++)
    sort_by_digit(pass);
  puts(download() ? "sorted" : "not sorted");
  tear_down();
}
