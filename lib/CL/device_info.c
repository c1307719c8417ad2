/* clGetDeviceInfo. Only the queries about the machine make hwloc examine it. */
#include "bounds.h"
#include "command_buffer/command_buffer.h"
#include "config.h"
#include "cpu.h"
#include "device.h"
#include "info.h"
#include "platform.h"
#include "printf/printer.h"
#include "settings.h"
#include "spirv_info.h"
#include "uuid.h"

#include <stdio.h>
#include <stdlib.h>
#include <weir/features.h>
#include <weir/launch.h>

/* Older headers lack cl_ext_float_atomics. */
#ifndef CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#endif

#define FEATURE(name) {CL_MAKE_VERSION(3, 0, 0), #name},
#define LANGUAGE(major, minor) {CL_MAKE_VERSION(major, minor, 0), "OpenCL C"},
#define SIZE(size) size,

static const cl_name_version FEATURES[] = {WEIR_OPENCL_C_FEATURES(FEATURE)};
static const cl_name_version LANGUAGES[] = {WEIR_OPENCL_C_VERSIONS(LANGUAGE)};
static const size_t SUB_GROUP_SIZES[] = {WEIR_SUB_GROUP_SIZES(SIZE)};

enum {
  FLOAT_CONFIG = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                 CL_FP_ROUND_TO_INF,
  ATOMIC_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                        CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                        CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
  /* Loads and stores, sums, and minima and maxima; from bit 16 on, the same in local memory. */
  FLOAT_ATOMICS = 7 | 7 << 16,
  SVM_CAPABILITIES = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                     CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,
  USM_CAPABILITIES = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                     CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL,
};

#define LIST(name, array) {(name), (array), sizeof(array)}
/* Vectors are filled across work-items, so a kernel gains nothing from vector types. */
#define WIDTHS(name, type)                                                                         \
  WEIR_VALUE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##name, cl_uint, 1),                                 \
      WEIR_VALUE(CL_DEVICE_NATIVE_VECTOR_WIDTH_##name, cl_uint, native_width(sizeof(type)))

static const struct weir_answer FIXED_ANSWERS[] = {
    /* Identity. */
    WEIR_HANDLE(CL_DEVICE_PLATFORM, &weir_platform),
    WEIR_LITERAL(CL_DEVICE_VENDOR, "The Weir project"),
    WEIR_LITERAL(CL_DRIVER_VERSION, PACKAGE_VERSION),
    WEIR_LITERAL(CL_DEVICE_PROFILE, "FULL_PROFILE"),
    WEIR_LITERAL(CL_DEVICE_VERSION, "OpenCL 3.1 Weir"),
    WEIR_VALUE(CL_DEVICE_NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 1, 0)),
    /* The form that the specification asks for, with a date that no release of the tests has. */
    WEIR_LITERAL(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    WEIR_VALUE(CL_DEVICE_LUID_VALID_KHR, cl_bool, CL_FALSE),
    WEIR_VALUE(CL_DEVICE_LUID_KHR, cl_ulong, 0),
    WEIR_VALUE(CL_DEVICE_NODE_MASK_KHR, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),

    /* The language. */
    WEIR_VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    WEIR_LITERAL(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 Weir"),
    LIST(CL_DEVICE_OPENCL_C_ALL_VERSIONS, LANGUAGES),
    WEIR_VALUE(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, cl_version, CL_MAKE_VERSION(1, 0, 0)),
    LIST(CL_DEVICE_OPENCL_C_FEATURES, FEATURES),
    /* The specification requires CL_FP_FMA of doubles, in hardware or not. */
    WEIR_VALUE(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, FLOAT_CONFIG | CL_FP_FMA),
    WEIR_VALUE(CL_DEVICE_HALF_FP_CONFIG, cl_device_fp_config, FLOAT_CONFIG),
    WEIR_VALUE(CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, FLOAT_ATOMICS),
    WEIR_VALUE(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, FLOAT_ATOMICS),
    WEIR_VALUE(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, FLOAT_ATOMICS),
    WEIR_VALUE(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, cl_bitfield,
               CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                   CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
    /* They are no quicker than the same arithmetic written out. */
    WEIR_VALUE(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
               cl_device_integer_dot_product_acceleration_properties_khr, CL_FALSE),
    WEIR_VALUE(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR,
               cl_device_integer_dot_product_acceleration_properties_khr, CL_FALSE),
    WEIR_VALUE(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, ATOMIC_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_bitfield,
               ATOMIC_CAPABILITIES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    WEIR_VALUE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, WEIR_MAX_GLOBAL_VARIABLE_BYTES),
    WEIR_VALUE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t,
               WEIR_MAX_GLOBAL_VARIABLE_BYTES),
    WEIR_VALUE(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, WEIR_PRINT_LIMIT),

    /* Execution. */
    WEIR_VALUE(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield,
               CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    WEIR_VALUE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_bitfield,
               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    WEIR_VALUE(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, cl_bitfield,
               CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                   CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR),
    WEIR_VALUE(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, cl_bitfield,
               CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    WEIR_VALUE(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_bitfield, 0),
    WEIR_VALUE(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, cl_bitfield, WEIR_MUTABLE_FIELDS),
    WEIR_VALUE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1),
    WEIR_VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    WEIR_VALUE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
    LIST(CL_DEVICE_SUB_GROUP_SIZES_INTEL, SUB_GROUP_SIZES),
    WEIR_VALUE(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, WEIR_MAX_PARAMETER_BYTES),
    WEIR_VALUE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),

    /* Memory. */
    WEIR_VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
    WEIR_VALUE(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    WEIR_VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, WEIR_BUFFER_ALIGNMENT * 8),
    WEIR_VALUE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, WEIR_BUFFER_ALIGNMENT),
    WEIR_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    WEIR_VALUE(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, WEIR_MAX_PARAMETER_BYTES / 8),
    WEIR_VALUE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, WEIR_CONSTANT_BUFFER_BYTES),
    WEIR_VALUE(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, SVM_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, cl_bitfield, USM_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, cl_bitfield, USM_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield,
               USM_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, USM_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, USM_CAPABILITIES),
    WEIR_VALUE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    /* Images. */
    WEIR_VALUE(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    WEIR_VALUE(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, 128),
    WEIR_VALUE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, 128),
    WEIR_VALUE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 128),
    WEIR_VALUE(CL_DEVICE_MAX_SAMPLERS, cl_uint, 32),
    WEIR_VALUE(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, WEIR_MAX_IMAGE_2D_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, WEIR_MAX_IMAGE_2D_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, WEIR_MAX_IMAGE_3D_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, WEIR_MAX_IMAGE_3D_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, WEIR_MAX_IMAGE_3D_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, WEIR_MAX_IMAGE_BUFFER_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, WEIR_MAX_IMAGE_ARRAY_SIZE),
    WEIR_VALUE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    WEIR_VALUE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),

    /* What the device lacks. */
    WEIR_LITERAL(CL_DEVICE_BUILT_IN_KERNELS, ""),
    WEIR_EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
    WEIR_VALUE(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_FALSE),
    WEIR_VALUE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
    WEIR_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
    WEIR_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    WEIR_VALUE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 0),
};

/* The number that ends the first line of a file that starts with `label`, or 0. */
static cl_uint read_labelled(const char *path, const char *label) {
  FILE *file = fopen(path, "re");
  if (!file)
    return 0;
  cl_uint number = 0;
  char line[256];
  while (!number && fgets(line, sizeof line, file))
    if (strncmp(line, label, strlen(label)) == 0)
      number = (cl_uint)strtoul(line + strcspn(line, "0123456789"), NULL, 10);
  fclose(file);
  return number;
}

/* Virtual machines have no cpufreq. */
static cl_uint clock_megahertz(void) {
  cl_uint kilohertz = read_labelled("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "");
  return kilohertz ? kilohertz / 1000 : read_labelled("/proc/cpuinfo", "cpu MHz");
}

static cl_int answer_about_machine(cl_device_id device, struct weir_query query) {
  const struct weir_topology *topology = weir_topology();
  if (!topology)
    return WEIR_NO_MEMORY();
  cl_uint units = weir_compute_units(device);
  bool about_parts = query.name == CL_DEVICE_PARTITION_PROPERTIES ||
                     query.name == CL_DEVICE_PARTITION_AFFINITY_DOMAIN;
  cl_device_affinity_domain domains = about_parts ? weir_affinity_domains(device) : 0;
  const cl_device_partition_property ways[] = {units > 1 ? CL_DEVICE_PARTITION_EQUALLY : 0,
                                               CL_DEVICE_PARTITION_BY_COUNTS,
                                               CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
  const struct weir_answer answers[] = {
      WEIR_TEXT(CL_DEVICE_NAME, topology->cpu_model),
      WEIR_VALUE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, units),
      WEIR_VALUE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, topology->cache_line_bytes),
      WEIR_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, topology->cache_bytes),
      WEIR_VALUE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, units > 1 ? units : 0),
      WEIR_ARRAY(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, ways,
                 1U + (units > 1) + (domains != 0)),
      WEIR_VALUE(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, domains),
  };
  return WEIR_ANSWER(query, answers);
}

static cl_uint native_width(size_t element_bytes) {
  return weir_settings()->is_gpu ? 1 : weir_cpu_vector_bytes() / (cl_uint)element_bytes;
}

/* What depends on whether the device is a CPU or acts as a GPU, and on which CPU. */
static cl_int answer_about_kind(cl_device_id device, struct weir_query query) {
  const struct weir_device_model *model = weir_device_model();
  const size_t item_sizes[] = {model->group_size, model->group_size, model->group_size};
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_DEVICE_TYPE, cl_device_type, model->type),
      WEIR_VALUE(CL_DEVICE_VENDOR_ID, cl_uint,
                 query.name == CL_DEVICE_VENDOR_ID ? weir_cpu_vendor_id() : 0),
      weir_extensions_answer(CL_DEVICE_EXTENSIONS, false),
      weir_extensions_answer(CL_DEVICE_EXTENSIONS_WITH_VERSION, true),
      WEIR_VALUE(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config,
                 FLOAT_CONFIG | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT |
                     (weir_cpu_has_fma() ? CL_FP_FMA : 0)),
      WIDTHS(CHAR, cl_char),
      WIDTHS(SHORT, cl_short),
      WIDTHS(INT, cl_int),
      WIDTHS(LONG, cl_long),
      WIDTHS(HALF, cl_half),
      WIDTHS(FLOAT, cl_float),
      WIDTHS(DOUBLE, cl_double),
      LIST(CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes),
      WEIR_VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, model->group_size),
      WEIR_VALUE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, model->preferred_multiple),
      WEIR_VALUE(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, model->group_size / 8),
      WEIR_VALUE(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, model->local_memory_type),
      WEIR_VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, model->local_bytes),
  };
  const struct weir_answer *found = weir_find_answer(answers, WEIR_COUNT(answers), query.name);
  return found ? weir_give_answer(query, found) : answer_about_machine(device, query);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(device, weir_device_kind);
  if (param_name == CL_DEVICE_UUID_KHR || param_name == CL_DRIVER_UUID_KHR)
    return weir_answer_uuid(device, WEIR_QUERY);
  const struct weir_answer *fixed =
      weir_find_answer(FIXED_ANSWERS, WEIR_COUNT(FIXED_ANSWERS), param_name);
  fixed = fixed ? fixed : weir_spirv_answer(param_name);
  if (fixed)
    return weir_give_answer(WEIR_QUERY, fixed);
  const struct weir_answer answers[] = {
      WEIR_HANDLE(CL_DEVICE_PARENT_DEVICE, device->parent),
      WEIR_VALUE(CL_DEVICE_REFERENCE_COUNT, cl_uint, weir_reference_count(device)),
      WEIR_ARRAY(CL_DEVICE_PARTITION_TYPE, cl_device_partition_property, device->partition,
                 device->partition_length),
      WEIR_VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, weir_global_memory_bytes()),
      WEIR_VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, weir_max_allocation_bytes()),
      WEIR_VALUE(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint,
                 param_name == CL_DEVICE_MAX_CLOCK_FREQUENCY ? clock_megahertz() : 0),
  };
  const struct weir_answer *own = weir_find_answer(answers, WEIR_COUNT(answers), param_name);
  return own ? weir_give_answer(WEIR_QUERY, own) : answer_about_kind(device, WEIR_QUERY);
}
