/* What the device offers of OpenCL C: the one list behind both the device's queries and the
 * front end. Each list is a macro that applies X to its entries. */
#ifndef WEIR_FEATURES_H
#define WEIR_FEATURES_H

/* X(name). Each is also a macro in OpenCL C. */
#define WEIR_LANGUAGE_EXTENSIONS(X)                                                                \
  X(cl_khr_byte_addressable_store)                                                                 \
  X(cl_khr_fp16)                                                                                   \
  X(cl_khr_fp64)                                                                                   \
  X(cl_khr_global_int32_base_atomics)                                                              \
  X(cl_khr_global_int32_extended_atomics)                                                          \
  X(cl_khr_local_int32_base_atomics)                                                               \
  X(cl_khr_local_int32_extended_atomics)                                                           \
  X(cl_khr_int64_base_atomics)                                                                     \
  X(cl_khr_int64_extended_atomics)                                                                 \
  X(cl_khr_3d_image_writes)                                                                        \
  X(cl_khr_depth_images)                                                                           \
  X(cl_khr_image2d_from_buffer)                                                                    \
  X(cl_khr_extended_bit_ops)                                                                       \
  X(cl_khr_integer_dot_product)                                                                    \
  X(cl_khr_subgroup_ballot)                                                                        \
  X(cl_khr_subgroup_clustered_reduce)                                                              \
  X(cl_khr_subgroup_extended_types)                                                                \
  X(cl_khr_subgroup_non_uniform_arithmetic)                                                        \
  X(cl_khr_subgroup_non_uniform_vote)                                                              \
  X(cl_khr_subgroup_rotate)                                                                        \
  X(cl_khr_subgroup_shuffle)                                                                       \
  X(cl_khr_subgroup_shuffle_relative)                                                              \
  X(cl_ext_float_atomics)                                                                          \
  X(cl_intel_subgroups)                                                                            \
  X(cl_intel_subgroups_char)                                                                       \
  X(cl_intel_subgroups_long)                                                                       \
  X(cl_intel_subgroups_short)                                                                      \
  X(cl_intel_subgroup_local_block_io)                                                              \
  X(cl_intel_required_subgroup_size)

/* X(name): the language's extensions and those of the API alone. */
#define WEIR_DEVICE_EXTENSIONS(X)                                                                  \
  WEIR_LANGUAGE_EXTENSIONS(X)                                                                      \
  X(cl_ext_cxx_for_opencl)                                                                         \
  X(cl_intel_spirv_subgroups)                                                                      \
  X(cl_intel_unified_shared_memory)                                                                \
  X(cl_khr_command_buffer)                                                                         \
  X(cl_khr_command_buffer_mutable_dispatch)                                                        \
  X(cl_khr_create_command_queue)                                                                   \
  X(cl_khr_device_uuid)                                                                            \
  X(cl_khr_expect_assume)                                                                          \
  X(cl_khr_icd)                                                                                    \
  X(cl_khr_il_program)                                                                             \
  X(cl_khr_spirv_linkonce_odr)                                                                     \
  X(cl_khr_spirv_no_integer_wrap_decoration)                                                       \
  X(cl_khr_spirv_queries)                                                                          \
  X(cl_khr_suggested_local_work_size)

/* X(name): extensions that work and have their macros, but that the device does not list, because
 * Khronos' conformance tests refuse a device that does. */
#define WEIR_UNLISTED_EXTENSIONS(X)                                                                \
  X(cl_khr_spirv_extended_debug_info)                                                              \
  X(cl_khr_work_group_uniform_arithmetic)

/* X(name, major, minor, patch): those of them whose version is not 1.0.0. */
#define WEIR_EXTENSION_VERSIONS(X)                                                                 \
  X(cl_khr_integer_dot_product, 2, 0, 0)                                                           \
  X(cl_intel_subgroups_short, 1, 1, 0)                                                             \
  X(cl_intel_unified_shared_memory, 1, 2, 0)                                                       \
  X(cl_khr_command_buffer, 0, 9, 8)                                                                \
  X(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5)

/* X(name): the features that every version of OpenCL C has, since their extension does. */
#define WEIR_DOT_PRODUCT_FEATURES(X)                                                               \
  X(__opencl_c_integer_dot_product_input_4x8bit)                                                   \
  X(__opencl_c_integer_dot_product_input_4x8bit_packed)

/* X(name), all at version 3.0.0. */
#define WEIR_OPENCL_C_FEATURES(X)                                                                  \
  WEIR_DOT_PRODUCT_FEATURES(X)                                                                     \
  X(__opencl_c_3d_image_writes)                                                                    \
  X(__opencl_c_atomic_order_acq_rel)                                                               \
  X(__opencl_c_atomic_order_seq_cst)                                                               \
  X(__opencl_c_atomic_scope_all_devices)                                                           \
  X(__opencl_c_atomic_scope_device)                                                                \
  X(__opencl_c_ext_fp16_global_atomic_add)                                                         \
  X(__opencl_c_ext_fp16_global_atomic_load_store)                                                  \
  X(__opencl_c_ext_fp16_global_atomic_min_max)                                                     \
  X(__opencl_c_ext_fp16_local_atomic_add)                                                          \
  X(__opencl_c_ext_fp16_local_atomic_load_store)                                                   \
  X(__opencl_c_ext_fp16_local_atomic_min_max)                                                      \
  X(__opencl_c_ext_fp32_global_atomic_add)                                                         \
  X(__opencl_c_ext_fp32_global_atomic_min_max)                                                     \
  X(__opencl_c_ext_fp32_local_atomic_add)                                                          \
  X(__opencl_c_ext_fp32_local_atomic_min_max)                                                      \
  X(__opencl_c_ext_fp64_global_atomic_add)                                                         \
  X(__opencl_c_ext_fp64_global_atomic_min_max)                                                     \
  X(__opencl_c_ext_fp64_local_atomic_add)                                                          \
  X(__opencl_c_ext_fp64_local_atomic_min_max)                                                      \
  X(__opencl_c_fp64)                                                                               \
  X(__opencl_c_generic_address_space)                                                              \
  X(__opencl_c_images)                                                                             \
  X(__opencl_c_int64)                                                                              \
  X(__opencl_c_program_scope_global_variables)                                                     \
  X(__opencl_c_read_write_images)                                                                  \
  X(__opencl_c_subgroups)                                                                          \
  X(__opencl_c_work_group_collective_functions)

/* X(major, minor): the versions of OpenCL C that the device lists. -cl-std=CL2.0 is accepted too,
 * for the many programs that ask for it, but has no pipes and no device-side enqueue. */
#define WEIR_OPENCL_C_VERSIONS(X) X(1, 0) X(1, 1) X(1, 2) X(3, 0) X(3, 1)

/* X(size): what intel_reqd_sub_group_size may ask for. */
#define WEIR_SUB_GROUP_SIZES(X) X(8) X(16) X(32)

enum {
  /* A program's source, with all that it includes. */
  WEIR_MAX_SOURCE_BYTES = 64 << 20,
  /* One program-scope variable in the global address space. */
  WEIR_MAX_GLOBAL_VARIABLE_BYTES = 256 << 20,
};

#endif
