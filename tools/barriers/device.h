/* Choosing an OpenCL device, and running one case on it. Only the worker process comes here. */
#ifndef BARRIERS_DEVICE_H
#define BARRIERS_DEVICE_H

#include "case.h"
#include "worker.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

struct device {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
};

/* Writes the device's name to `report`, or else what is wrong with the choice. */
bool open_device(const struct device_choice *choice, struct device *device, FILE *report);

/* Writes the details of anything but a pass to `report`. */
enum verdict execute_case(const struct device *device, const struct test_case *test,
                          const struct worker *worker, FILE *report);

#endif
