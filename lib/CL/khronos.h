/* Khronos' declarations, and those that Debian 12's headers lack. It must come before them.
 *
 * Command buffers are provisional, and their functions have changed from revision to revision. So
 * the header's are renamed out of the way, and those of the revision that Weir has follow. */
#ifndef WEIR_KHRONOS_H
#define WEIR_KHRONOS_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#define clCommandBarrierWithWaitListKHR headers_clCommandBarrierWithWaitListKHR
#define clCommandCopyBufferKHR headers_clCommandCopyBufferKHR
#define clCommandCopyBufferRectKHR headers_clCommandCopyBufferRectKHR
#define clCommandCopyBufferToImageKHR headers_clCommandCopyBufferToImageKHR
#define clCommandCopyImageKHR headers_clCommandCopyImageKHR
#define clCommandCopyImageToBufferKHR headers_clCommandCopyImageToBufferKHR
#define clCommandFillBufferKHR headers_clCommandFillBufferKHR
#define clCommandFillImageKHR headers_clCommandFillImageKHR
#define clUpdateMutableCommandsKHR headers_clUpdateMutableCommandsKHR
#include <CL/cl_icd.h>
#undef clCommandBarrierWithWaitListKHR
#undef clCommandCopyBufferKHR
#undef clCommandCopyBufferRectKHR
#undef clCommandCopyBufferToImageKHR
#undef clCommandCopyImageKHR
#undef clCommandCopyImageToBufferKHR
#undef clCommandFillBufferKHR
#undef clCommandFillImageKHR
#undef clUpdateMutableCommandsKHR

/* OpenCL 3.1 */

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel,
                                         cl_uint work_dim, const size_t *global_work_offset,
                                         const size_t *global_work_size,
                                         size_t *suggested_local_work_size);

/* cl_khr_command_buffer 0.9.8 and cl_khr_command_buffer_mutable_dispatch 0.9.5 */

/* A header that has these spells them alike, so defining them again is no error. */
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR (1 << 0)
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#undef CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR
#define CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR 0

/* cl_mutable_dispatch_config_khr */
struct weir_dispatch_config {
  cl_mutable_command_khr command;
  cl_uint num_args;
  cl_uint num_svm_args;
  cl_uint num_exec_infos;
  cl_uint work_dim;
  const cl_mutable_dispatch_arg_khr *arg_list;
  const cl_mutable_dispatch_arg_khr *arg_svm_list;
  const cl_mutable_dispatch_exec_info_khr *exec_info_list;
  const size_t *global_work_offset;
  const size_t *global_work_size;
  const size_t *local_work_size;
};

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr command_buffer, cl_uint num_configs,
                                  const cl_uint *config_types, const void **configs);

/* The parameters that each recording function starts and ends with. */
#define WEIR_RECORD_INTO                                                                           \
  cl_command_buffer_khr command_buffer, cl_command_queue command_queue,                            \
      const cl_properties *properties
#define WEIR_RECORD_AFTER                                                                          \
  cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,             \
      cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle

cl_int clCommandBarrierWithWaitListKHR(WEIR_RECORD_INTO, WEIR_RECORD_AFTER);
cl_int clCommandCopyBufferKHR(WEIR_RECORD_INTO, cl_mem src_buffer, cl_mem dst_buffer,
                              size_t src_offset, size_t dst_offset, size_t size, WEIR_RECORD_AFTER);
cl_int clCommandCopyBufferRectKHR(WEIR_RECORD_INTO, cl_mem src_buffer, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *dst_origin,
                                  const size_t *region, size_t src_row_pitch,
                                  size_t src_slice_pitch, size_t dst_row_pitch,
                                  size_t dst_slice_pitch, WEIR_RECORD_AFTER);
cl_int clCommandCopyBufferToImageKHR(WEIR_RECORD_INTO, cl_mem src_buffer, cl_mem dst_image,
                                     size_t src_offset, const size_t *dst_origin,
                                     const size_t *region, WEIR_RECORD_AFTER);
cl_int clCommandCopyImageKHR(WEIR_RECORD_INTO, cl_mem src_image, cl_mem dst_image,
                             const size_t *src_origin, const size_t *dst_origin,
                             const size_t *region, WEIR_RECORD_AFTER);
cl_int clCommandCopyImageToBufferKHR(WEIR_RECORD_INTO, cl_mem src_image, cl_mem dst_buffer,
                                     const size_t *src_origin, const size_t *region,
                                     size_t dst_offset, WEIR_RECORD_AFTER);
cl_int clCommandFillBufferKHR(WEIR_RECORD_INTO, cl_mem buffer, const void *pattern,
                              size_t pattern_size, size_t offset, size_t size, WEIR_RECORD_AFTER);
cl_int clCommandFillImageKHR(WEIR_RECORD_INTO, cl_mem image, const void *fill_color,
                             const size_t *origin, const size_t *region, WEIR_RECORD_AFTER);
cl_int clCommandSVMMemcpyKHR(WEIR_RECORD_INTO, void *dst_ptr, const void *src_ptr, size_t size,
                             WEIR_RECORD_AFTER);
cl_int clCommandSVMMemFillKHR(WEIR_RECORD_INTO, void *svm_ptr, const void *pattern,
                              size_t pattern_size, size_t size, WEIR_RECORD_AFTER);

#endif
