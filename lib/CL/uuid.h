/* cl_khr_device_uuid, which OpenCL 3.1 makes core. */
#ifndef WEIR_UUID_H
#define WEIR_UUID_H

#include "device.h"
#include "info.h"

/* For CL_DEVICE_UUID and CL_DRIVER_UUID. */
cl_int weir_answer_uuid(cl_device_id device, struct weir_query query);

#endif
