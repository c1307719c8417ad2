/* One process on two platforms at once: they take turns with one array.
 *
 *   together PLATFORM PLATFORM */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <string.h>

enum {
  ITEMS = 4,
  MAX_PLATFORMS = 16
};

struct player {
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
};

static const char *source = "kernel void turn(global int *values) {\n"
                            "  int next = values[(get_local_id(0) + 1) % 4];\n"
                            "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
                            "  values[get_local_id(0)] = 2 * next;\n"
                            "}\n";

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS)
    errx(1, "%s gave error %d", step, status);
}

static cl_device_id device_of(const char *wanted) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "listing the platforms");
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    char name[256] = "";
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, wanted) == 0)
      clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  }
  if (!device)
    errx(1, "there is no device of %s", wanted);
  return device;
}

static struct player join(const char *platform) {
  cl_device_id device = device_of(platform);
  struct player player = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
  player.queue = clCreateCommandQueueWithProperties(player.context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(player.context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "building");
  player.kernel = clCreateKernel(program, "turn", NULL);
  return player;
}

static void take_turn(const struct player *player, cl_int values[ITEMS]) {
  size_t items = ITEMS;
  size_t bytes = ITEMS * sizeof *values;
  cl_mem buffer = clCreateBuffer(player->context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
  check(clSetKernelArg(player->kernel, 0, sizeof(cl_mem), (void *)&buffer), "setting the argument");
  check(
      clEnqueueNDRangeKernel(player->queue, player->kernel, 1, NULL, &items, &items, 0, NULL, NULL),
      "launching");
  check(clEnqueueReadBuffer(player->queue, buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL),
        "reading");
  clReleaseMemObject(buffer);
}

int main(int argc, char **argv) {
  if (argc != 3)
    errx(2, "name two platforms");
  const struct player players[] = {join(argv[1]), join(argv[2])};
  cl_int values[ITEMS] = {1, 2, 3, 4};
  for (int turn = 0; turn < 5; turn++)
    take_turn(&players[turn % 2], values);
  printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
  return 0;
}
