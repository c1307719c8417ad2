/* The core entry points of optional features that the device lacks. They answer as the appendix
 * "OpenCL 3.0 Backwards Compatibility" of the specification says. */
#include "program/program.h"
#include "queue/queue.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static cl_int refuse(const void *handle, const struct weir_kind *kind, const char *feature) {
  WEIR_CHECK(handle, *kind);
  return WEIR_FAIL(CL_INVALID_OPERATION, "the device lacks %s", feature);
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
                    cl_uint pipe_max_packets, const cl_pipe_properties *properties,
                    cl_int *errcode_ret) {
  WEIR_ENTER();
  weir_set_error(errcode_ret, refuse(context, &weir_context_kind, "pipes"));
  return NULL;
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size,
                     void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  return WEIR_FAIL(CL_INVALID_MEM_OBJECT, "the device lacks pipes");
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue command_queue) {
  WEIR_ENTER();
  return refuse(context, &weir_context_kind, "queues of its own");
}

cl_int clSetProgramReleaseCallback(cl_program program, void (*pfn_notify)(cl_program, void *),
                                   void *user_data) {
  WEIR_ENTER();
  return refuse(program, &weir_program_kind, "program-scope destructors");
}

static cl_int refuse_built_in_kernels(cl_context context, cl_uint count,
                                      const cl_device_id *devices) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_TRY(weir_check_device_subset(&context->devices, count, devices));
  return WEIR_FAIL(CL_INVALID_VALUE, "the device has no built-in kernels");
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret) {
  WEIR_ENTER();
  weir_set_error(errcode_ret, refuse_built_in_kernels(context, num_devices, device_list));
  return NULL;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
