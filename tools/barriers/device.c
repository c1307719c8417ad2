/* Finds the platform and the device that the user named, by index or by a part of the name. */
#include "device.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_CANDIDATES = 64,
  NAME_SIZE = 256
};

struct candidates {
  const char *kind;
  cl_uint count;
  char names[MAX_CANDIDATES][NAME_SIZE];
};

/* The index of the chosen one, or -1. */
static long pick(struct candidates *all, const char *wanted, FILE *report) {
  char *end = NULL;
  long index = strtol(wanted, &end, 10);
  if (*end || end == wanted)
    for (index = 0; index < all->count && !strcasestr(all->names[index], wanted);)
      index++;
  if (index >= 0 && index < all->count)
    return index;
  if (all->count == 0)
    fprintf(report, "there is no OpenCL %s", all->kind);
  else
    fprintf(report, "there is no %s '%s'; the valid ones are:", all->kind, wanted);
  for (cl_uint i = 0; i < all->count; i++)
    fprintf(report, "\n  %u  %s", i, all->names[i]);
  return -1;
}

static cl_uint at_most_all(cl_int status, const cl_uint *count) {
  if (status != CL_SUCCESS)
    return 0;
  return *count < MAX_CANDIDATES ? *count : MAX_CANDIDATES;
}

static bool connect_device(const struct device_choice *choice, struct device *device,
                           FILE *report) {
  cl_uint bits = 0;
  clGetDeviceInfo(device->id, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL);
  if (choice->needs_64_bits && bits != 64) {
    fprintf(report, ": random kernels need a device with 64-bit addresses");
    return false;
  }
  cl_int status = CL_SUCCESS;
  device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
  if (status == CL_SUCCESS)
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
  if (status != CL_SUCCESS)
    fprintf(report, ": opening it failed with error %d", status);
  return status == CL_SUCCESS;
}

bool open_device(const struct device_choice *choice, struct device *device, FILE *report) {
  cl_platform_id platform_ids[MAX_CANDIDATES];
  struct candidates platforms = {.kind = "platform"};
  cl_uint count = 0;
  platforms.count = at_most_all(clGetPlatformIDs(MAX_CANDIDATES, platform_ids, &count), &count);
  for (cl_uint i = 0; i < platforms.count; i++)
    clGetPlatformInfo(platform_ids[i], CL_PLATFORM_NAME, NAME_SIZE, platforms.names[i], NULL);
  long platform = pick(&platforms, choice->platform, report);
  if (platform < 0)
    return false;

  cl_device_id device_ids[MAX_CANDIDATES];
  struct candidates devices = {.kind = "device"};
  devices.count = at_most_all(clGetDeviceIDs(platform_ids[platform], CL_DEVICE_TYPE_ALL,
                                             MAX_CANDIDATES, device_ids, &count),
                              &count);
  for (cl_uint i = 0; i < devices.count; i++)
    clGetDeviceInfo(device_ids[i], CL_DEVICE_NAME, NAME_SIZE, devices.names[i], NULL);
  long chosen = pick(&devices, choice->device, report);
  if (chosen < 0)
    return false;

  device->id = device_ids[chosen];
  fprintf(report, "%s: %s", platforms.names[platform], devices.names[chosen]);
  return connect_device(choice, device, report);
}
