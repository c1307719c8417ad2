/* Runs carried_sum.cl on Weir through the ICD loader, and checks the result.
 *
 *   cc carried_sum.c -o carried_sum -lOpenCL && ./carried_sum carried_sum.cl */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  ITEMS = 2,
  TRIPS = 4,
  MAX_PLATFORMS = 16,
  MAX_TEXT = 4096
};

static void check(cl_int status, const char *what) {
  if (status == CL_SUCCESS)
    return;
  fprintf(stderr, "%s failed with error %d\n", what, status);
  exit(EXIT_FAILURE);
}

static cl_device_id find_weir(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    char name[MAX_TEXT] = "";
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, "Weir") != 0)
      continue;
    cl_device_id device;
    check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL), "clGetDeviceIDs");
    return device;
  }
  fputs("The ICD loader shows no Weir. Install it, or set OCL_ICD_VENDORS to the folder of "
        "weir.icd.\n",
        stderr);
  exit(EXIT_FAILURE);
}

static cl_program build(cl_context context, cl_device_id device, const char *path) {
  char text[MAX_TEXT];
  FILE *file = fopen(path, "r");
  if (!file) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  size_t length = fread(text, 1, sizeof text, file);
  fclose(file);
  const char *source = text;
  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &source, &length, &status);
  check(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL) ==
      CL_SUCCESS)
    fputs(text, stderr);
  check(status, "clBuildProgram");
  return program;
}

static void run(cl_device_id device, const char *path, cl_int sums[ITEMS]) {
  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "clCreateCommandQueueWithProperties");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, ITEMS * sizeof *sums, NULL, &status);
  check(status, "clCreateBuffer");
  cl_program program = build(context, device, path);
  cl_kernel kernel = clCreateKernel(program, "carried_sum", &status);
  check(status, "clCreateKernel");

  cl_int trips = TRIPS;
  size_t items = ITEMS;
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  check(clSetKernelArg(kernel, 1, sizeof trips, &trips), "clSetKernelArg");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ITEMS * sizeof *sums, sums, 0, NULL, NULL),
        "clEnqueueReadBuffer");

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: carried_sum PATH/carried_sum.cl\n", stderr);
    return 2;
  }
  cl_int sums[ITEMS];
  run(find_weir(), argv[1], sums);
  int wrong = 0;
  for (int item = 0; item < ITEMS; item++) {
    int other = 1 - item;
    int expected = TRIPS * 10 * (other + 1) + TRIPS * (TRIPS - 1) / 2;
    printf("work-item %d: sum %d, expected %d\n", item, sums[item], expected);
    wrong += sums[item] != expected;
  }
  puts(wrong ? "Weir gave a wrong result." : "Weir works.");
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
