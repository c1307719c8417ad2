/* Mistakes that hosts make. `mistakes NAME` makes one, and `mistakes NAME fixed` is its correct
 * twin. A comment `NAME: KIND` marks the line that the report must name, and `NAME: other` the line
 * of the other command. */
#include "support/process.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
  COUNT = 64,
  BYTES = COUNT * sizeof(int),
  HALF = BYTES / 2
};

static const char source[] =
    "kernel void produce(global int *out) { out[get_global_id(0)] = 1; }\n"
    "kernel void consume(global const int *in, global int *out) {\n"
    "  out[get_global_id(0)] = in[get_global_id(0)];\n"
    "}\n"
    "kernel void stride(global int *out, int first) {\n"
    "  if (get_global_id(0) % 2 == first) out[get_global_id(0)] = 1;\n"
    "}\n"
    "kernel void count(global int *sum, int atomically) {\n"
    "  if (atomically) atomic_inc(sum); else if (get_global_id(0) == 0) ++*sum;\n"
    "}\n"
    "kernel void paint(write_only image2d_t picture) {\n"
    "  write_imagei(picture, (int2)(get_global_id(0) % 8, get_global_id(0) / 8), 1);\n"
    "}\n"
    "kernel void spin(global volatile int *flag) { while (*flag == 0); }\n";

static bool fixed;
static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_command_queue one, two, loose;
static cl_mem data, result;
static cl_event event;
static cl_kernel current;
static int array[COUNT];

/* The arguments for a wait list that only the correct twin has. */
#define IF_FIXED(awaited) fixed, fixed ? &(awaited) : NULL
#define NO_EVENTS 0, NULL, NULL

static cl_kernel kernel_with(const char *name, cl_mem first, size_t size, const void *second) {
  if (current)
    clReleaseKernel(current);
  current = clCreateKernel(program, name, NULL);
  if (first)
    clSetKernelArg(current, 0, sizeof(cl_mem), (const void *)&first);
  if (second)
    clSetKernelArg(current, 1, size, second);
  return current;
}

#define PRODUCE(out) kernel_with("produce", out, 0, NULL)
#define CONSUME(in) kernel_with("consume", in, sizeof(cl_mem), (const void *)&result)
#define WITH_INT(name, out, value) kernel_with(name, out, sizeof(int), &(int){value})
#define LAUNCH(queue, kernel, ...)                                                                 \
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, __VA_ARGS__)
#define READ(queue, blocks, ...)                                                                   \
  clEnqueueReadBuffer(queue, data, blocks, 0, BYTES, array, __VA_ARGS__)
#define WRITE(queue, from, ...)                                                                    \
  clEnqueueWriteBuffer(queue, data, false, 0, BYTES, from, __VA_ARGS__)
#define MAP(queue, flags, size, ...)                                                               \
  clEnqueueMapBuffer(queue, data, true, flags, 0, size, __VA_ARGS__, NULL)

static cl_mem new_buffer(void) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, array, NULL);
}

static void missing_wait(void) {
  LAUNCH(one, PRODUCE(data), 0, NULL, &event);       // missing_wait: other
  LAUNCH(two, CONSUME(data), IF_FIXED(event), NULL); // missing_wait: race
}

static void flush_for_finish(void) {
  LAUNCH(one, PRODUCE(data), NO_EVENTS); // flush_for_finish: other
  (fixed ? clFinish : clFlush)(one);
  READ(two, true, NO_EVENTS); // flush_for_finish: race
}

static void other_queue_finished(void) {
  LAUNCH(one, PRODUCE(data), NO_EVENTS); // other_queue_finished: other
  clFinish(fixed ? one : two);
  READ(two, true, NO_EVENTS); // other_queue_finished: race
}

static void sleep_for_wait(void) {
  LAUNCH(one, PRODUCE(data), 0, NULL, &event); // sleep_for_wait: other
  clFlush(one);
  usleep(20000);
  for (cl_int status = CL_RUNNING; fixed && status != CL_COMPLETE;)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  READ(two, true, NO_EVENTS); // sleep_for_wait: race
}

static void CL_CALLBACK raise_flag(cl_event ended, cl_int status, void *flag) {
  (void)ended;
  (void)status;
  *(atomic_bool *)flag = true;
}

static void early_callback(void) {
  static atomic_bool flag;
  LAUNCH(one, PRODUCE(data), 0, NULL, &event); // early_callback: other
  clSetEventCallback(event, fixed ? CL_COMPLETE : CL_SUBMITTED, raise_flag, &flag);
  while (!flag)
    usleep(100);
  READ(two, true, NO_EVENTS); // early_callback: race
}

static void stale_event(void) {
  LAUNCH(one, PRODUCE(data), 0, NULL, &event);
  if (fixed)
    clReleaseEvent(event);
  LAUNCH(one, PRODUCE(data), 0, NULL, fixed ? &event : NULL); // stale_event: other
  READ(two, true, 1, &event, NULL);                           // stale_event: race
}

static void refill_too_soon(void) {
  LAUNCH(one, CONSUME(data), 0, NULL, &event); // refill_too_soon: other
  WRITE(two, array, IF_FIXED(event), NULL);    // refill_too_soon: race
}

static void out_of_order(void) {
  WRITE(loose, array, 0, NULL, &event);                // out_of_order: other
  LAUNCH(loose, CONSUME(data), IF_FIXED(event), NULL); // out_of_order: race
}

static void marker_for_barrier(void) {
  LAUNCH(loose, PRODUCE(data), NO_EVENTS); // marker_for_barrier: other
  (fixed ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList)(loose, NO_EVENTS);
  READ(loose, true, NO_EVENTS); // marker_for_barrier: race
}

static void user_event_set_early(void) {
  event = clCreateUserEvent(context, NULL);
  LAUNCH(one, PRODUCE(data), NO_EVENTS);       // user_event_set_early: other
  LAUNCH(two, CONSUME(data), 1, &event, NULL); // user_event_set_early: race
  if (fixed)
    clFinish(one);
  clSetUserEventStatus(event, CL_COMPLETE);
}

static void overlapping_sub_buffer(void) {
  cl_buffer_region upper = {HALF, HALF};
  cl_mem part = clCreateSubBuffer(data, 0, CL_BUFFER_CREATE_TYPE_REGION, &upper, NULL);
  size_t lower = fixed ? HALF : HALF + 1;
  clEnqueueFillBuffer(one, part, "", 1, 0, HALF, NO_EVENTS);  // overlapping_sub_buffer: other
  clEnqueueFillBuffer(two, data, "", 1, 0, lower, NO_EVENTS); // overlapping_sub_buffer: race
  clReleaseMemObject(part);
}

static void overlapping_columns(void) {
  const size_t left[3] = {0};
  const size_t right[3] = {fixed ? 16 : 12};
  const size_t size[3] = {16, 8, 1};
#define COPY(queue, at)                                                                            \
  clEnqueueCopyBufferRect(queue, data, result, at, at, size, 32, 0, 32, 0, NO_EVENTS)
  COPY(one, left);  // overlapping_columns: other
  COPY(two, right); // overlapping_columns: race
}

static void same_elements(void) {
  LAUNCH(one, WITH_INT("stride", data, 0), NO_EVENTS);     // same_elements: other
  LAUNCH(two, WITH_INT("stride", data, fixed), NO_EVENTS); // same_elements: race
}

static void plain_counter(void) {
  LAUNCH(one, WITH_INT("count", data, true), NO_EVENTS);  // plain_counter: other
  LAUNCH(two, WITH_INT("count", data, fixed), NO_EVENTS); // plain_counter: race
}

static void image_read_early(void) {
  cl_image_format format = {CL_R, CL_SIGNED_INT32};
  cl_mem picture = clCreateImage2D(context, 0, &format, 8, 8, 0, NULL, NULL);
  const size_t origin[3] = {0};
  const size_t size[3] = {8, 8, 1};
#define READ_IMAGE(...)                                                                            \
  clEnqueueReadImage(two, picture, true, origin, size, 0, 0, array, __VA_ARGS__)
  LAUNCH(one, kernel_with("paint", picture, 0, NULL), 0, NULL, &event); // image_read_early: other
  READ_IMAGE(IF_FIXED(event), NULL);                                    // image_read_early: race
  clReleaseMemObject(picture);
}

static void one_host_array(void) {
  cl_command_queue second = fixed ? one : two;
  READ(one, false, NO_EVENTS);                                         // one_host_array: other
  clEnqueueWriteBuffer(second, result, false, 0, 4, array, NO_EVENTS); // one_host_array: race
}

static void staging_reused(void) {
  WRITE(one, array, NO_EVENTS); // staging_reused: race
  if (fixed)
    clFinish(one);
  array[COUNT - 1] = 7;
  READ(one, true, NO_EVENTS);
}

static void source_freed(void) {
  void *pages = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  WRITE(one, pages, NO_EVENTS); // source_freed: race
  if (fixed)
    clFinish(one);
  munmap(pages, BYTES);
  clFinish(one);
}

static void kernel_on_mapped(void) {
  void *mapped = MAP(one, CL_MAP_WRITE, BYTES, NO_EVENTS); // kernel_on_mapped: other
  if (fixed)
    clEnqueueUnmapMemObject(one, data, mapped, NO_EVENTS);
  LAUNCH(one, CONSUME(data), NO_EVENTS); // kernel_on_mapped: access
  if (!fixed)
    clEnqueueUnmapMemObject(one, data, mapped, NO_EVENTS);
}

static void write_under_reader(void) {
  MAP(one, CL_MAP_READ, BYTES, NO_EVENTS);                       // write_under_reader: other
  LAUNCH(one, fixed ? CONSUME(data) : PRODUCE(data), NO_EVENTS); // write_under_reader: access
}

static void map_too_soon(void) {
  LAUNCH(one, PRODUCE(data), 0, NULL, &event);         // map_too_soon: race
  MAP(two, CL_MAP_READ, BYTES, IF_FIXED(event), NULL); // map_too_soon: other
}

static void unmap_not_awaited(void) {
  void *mapped = MAP(one, CL_MAP_WRITE, BYTES, NO_EVENTS); // unmap_not_awaited: other
  clEnqueueUnmapMemObject(one, data, mapped, 0, NULL, &event);
  LAUNCH(two, CONSUME(data), IF_FIXED(event), NULL); // unmap_not_awaited: race
}

static void svm_still_mapped(void) {
  void *block = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
  clEnqueueSVMMap(one, true, CL_MAP_WRITE, block, BYTES, NO_EVENTS); // svm_still_mapped: other
  if (fixed)
    clEnqueueSVMUnmap(one, block, NO_EVENTS);
  clSetKernelArgSVMPointer(PRODUCE(NULL), 0, block);
  LAUNCH(one, current, NO_EVENTS); // svm_still_mapped: access
  clFinish(one);
  clSVMFree(context, block);
}

static void argument_size(void) {
  clSetKernelArg(PRODUCE(NULL), 0, fixed ? sizeof(cl_mem) : 4, (void *)&data); // argument_size: api
}

static void uneven_groups(void) {
  const size_t sizes[] = {COUNT, fixed ? 16 : 24};
  PRODUCE(data);
  clEnqueueNDRangeKernel(one, current, 1, NULL, sizes, sizes + 1, NO_EVENTS); // uneven_groups: api
}

static void released_twice(void) {
  cl_mem buffer = new_buffer();
  if (fixed)
    clRetainMemObject(buffer);
  clReleaseMemObject(buffer);
  clReleaseMemObject(buffer); // released_twice: api
}

static void events_in_a_loop(void) {
  for (int trip = 0; trip < 3; trip++) {
    if (fixed && event)
      clReleaseEvent(event);
    LAUNCH(one, PRODUCE(data), 0, NULL, &event); // events_in_a_loop: leak
  }
}

/* The buffer that the sub-buffer keeps alive is no second leak. */
static void sub_buffer_kept(void) {
  cl_buffer_region all = {0, BYTES};
  cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
  cl_mem part = clCreateSubBuffer(data, 0, type, &all, NULL); // sub_buffer_kept: leak
  if (fixed)
    clReleaseMemObject(part);
}

static void svm_kept(void) {
  void *block = clSVMAlloc(context, 0, BYTES, 0); // svm_kept: leak
  if (fixed)
    clSVMFree(context, block);
}

static void never_awaited(void) {
  kernel_with(fixed ? "produce" : "spin", data, 0, NULL);
  LAUNCH(one, current, NO_EVENTS); // never_awaited: unchecked
  clFlush(one);
  if (!fixed)
    exit(0);
}

/* The rest have no twin. */
static void pinned_staging(void) {
  cl_mem pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL);
  int *staging = clEnqueueMapBuffer(one, pinned, true, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
  memset(staging, 0, BYTES);
  WRITE(one, staging, NO_EVENTS);
  LAUNCH(one, PRODUCE(data), NO_EVENTS);
  clEnqueueReadBuffer(one, data, true, 0, BYTES, staging, NO_EVENTS);
  clReleaseMemObject(pinned);
}

static void memory_reused(void) {
  for (int trip = 0; trip < 8; trip++) {
    cl_mem temporary = clCreateBuffer(context, 0, 1 << 20, NULL, NULL);
    clEnqueueFillBuffer(loose, temporary, "", 1, 0, BYTES, NO_EVENTS);
    clReleaseMemObject(temporary);
  }
}

static void failed_wait_list(void) {
  event = clCreateUserEvent(context, NULL);
  WRITE(one, array, 1, &event, NULL);
  LAUNCH(two, PRODUCE(data), NO_EVENTS);
  clSetUserEventStatus(event, -1);
}

static void spin_until_filled(void) {
  LAUNCH(one, kernel_with("spin", data, 0, NULL), NO_EVENTS);
  clEnqueueFillBuffer(two, data, "\1", 1, 0, BYTES, NO_EVENTS);
}

static void held_back(void) {
  event = clCreateUserEvent(context, NULL);
  LAUNCH(one, PRODUCE(result), 1, &event, NULL);
  LAUNCH(one, PRODUCE(result), NO_EVENTS);
  READ(two, true, NO_EVENTS);
  clSetUserEventStatus(event, CL_COMPLETE);
}

static void killed(void) {
  event = clCreateUserEvent(context, NULL);
  LAUNCH(one, PRODUCE(data), 1, &event, NULL);
  clSetUserEventStatus(event, CL_RUNNING);
  _exit(0);
}

/* More commands than are kept one by one, with no wait. The last races with them. */
static void long_run(void) {
  for (int trip = 0; trip < 5000; trip++)
    clEnqueueFillBuffer(one, trip ? data : result, "", 1, 0, BYTES, NO_EVENTS);
  clEnqueueReadBuffer(two, result, true, 0, BYTES, array, NO_EVENTS);
  READ(two, true, NO_EVENTS);
}

static void no_room(void) {
  cl_mem large = clCreateBuffer(context, 0, 256 << 20, NULL, NULL);
  LAUNCH(one, PRODUCE(data), NO_EVENTS);
  clFinish(one);
  rlim_t limit = (rlim_t)(test_process_status("VmSize:") + (256 << 10)) << 10;
  assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
  LAUNCH(one, PRODUCE(large), NO_EVENTS);
}

#define CASE(name) {#name, name}
static const struct {
  const char *name;
  void (*run)(void);
} cases[] = {
    CASE(missing_wait),
    CASE(flush_for_finish),
    CASE(other_queue_finished),
    CASE(sleep_for_wait),
    CASE(early_callback),
    CASE(stale_event),
    CASE(refill_too_soon),
    CASE(out_of_order),
    CASE(marker_for_barrier),
    CASE(user_event_set_early),
    CASE(overlapping_sub_buffer),
    CASE(overlapping_columns),
    CASE(same_elements),
    CASE(plain_counter),
    CASE(image_read_early),
    CASE(one_host_array),
    CASE(staging_reused),
    CASE(source_freed),
    CASE(kernel_on_mapped),
    CASE(write_under_reader),
    CASE(map_too_soon),
    CASE(unmap_not_awaited),
    CASE(svm_still_mapped),
    CASE(argument_size),
    CASE(uneven_groups),
    CASE(released_twice),
    CASE(events_in_a_loop),
    CASE(sub_buffer_kept),
    CASE(svm_kept),
    CASE(never_awaited),
    CASE(pinned_staging),
    CASE(memory_reused),
    CASE(failed_wait_list),
    CASE(spin_until_filled),
    CASE(held_back),
    CASE(killed),
    CASE(long_run),
    CASE(no_room),
};

static void set_up(void) {
  cl_platform_id platform = NULL;
  assert_success(clGetPlatformIDs(1, &platform, NULL));
  assert_success(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  one = clCreateCommandQueue(context, device, 0, NULL);
  two = clCreateCommandQueue(context, device, 0, NULL);
  loose = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
  assert_success(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  data = new_buffer();
  result = new_buffer();
}

static void tear_down(void) {
  const cl_command_queue queues[] = {one, two, loose};
  for (size_t i = 0; i < TEST_COUNT(queues); i++) {
    clFinish(queues[i]);
    clReleaseCommandQueue(queues[i]);
  }
  if (event)
    clReleaseEvent(event);
  if (current)
    clReleaseKernel(current);
  clReleaseMemObject(data);
  clReleaseMemObject(result);
  clReleaseProgram(program);
  clReleaseContext(context);
}

int main(int count, char **words) {
  fixed = count > 2;
  for (size_t i = 0; count > 1 && i < TEST_COUNT(cases); i++) {
    if (strcmp(cases[i].name, words[1]) == 0) {
      set_up();
      cases[i].run();
      tear_down();
      return 0;
    }
  }
  fputs("usage: mistakes NAME [fixed]\n", stderr);
  return 2;
}
