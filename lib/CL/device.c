/* Finding, keeping and timing devices. */
#include "device.h"

#include "bounds.h"
#include "platform.h"
#include "scheduler/quota.h"
#include "settings.h"
#include "waiting.h"

#include <stdlib.h>
#include <weir/launch.h>

static void destroy_device(void *object) {
  cl_device_id device = object;
  free(device->partition);
  weir_drop(device->parent);
}

struct weir_kind weir_device_kind =
    WEIR_KIND("a device", struct _cl_device_id, CL_INVALID_DEVICE, destroy_device);

/* The hold is never dropped. */
struct _cl_device_id weir_root_device = {
    .object = {.dispatch = &weir_dispatch, .kind = &weir_device_kind, .counts = 1}};

const struct weir_device_model *weir_device_model(void) {
  static const struct weir_device_model CPU = {CL_DEVICE_TYPE_CPU, WEIR_MAX_GROUP_SIZE,
                                               WEIR_PREFERRED_MULTIPLE, WEIR_MAX_LOCAL_BYTES,
                                               CL_GLOBAL};
  static const struct weir_device_model GPU = {CL_DEVICE_TYPE_GPU, WEIR_GPU_GROUP_SIZE,
                                               WEIR_GPU_SUB_GROUP_SIZE, WEIR_GPU_LOCAL_BYTES,
                                               CL_LOCAL};
  return weir_settings()->is_gpu ? &GPU : &CPU;
}

cl_int weir_match_device_type(cl_device_type type) {
  const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                               CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  WEIR_REQUIRE(type == CL_DEVICE_TYPE_ALL || (type && !(type & ~known)), CL_INVALID_DEVICE_TYPE,
               "0x%lx is no device type", type);
  /* The programs that most need checking ask for a GPU. */
  WEIR_REQUIRE(type & (CL_DEVICE_TYPE_DEFAULT | weir_device_model()->type) ||
                   weir_settings()->checks,
               CL_DEVICE_NOT_FOUND, "the only device is a %s; WEIR_DEVICE chooses",
               weir_settings()->is_gpu ? "GPU" : "CPU");
  return CL_SUCCESS;
}

unsigned weir_compute_units(cl_device_id device) {
  const struct weir_topology *topology = weir_topology();
  if (!topology)
    return 0;
  bool fits = device->units.first + device->units.count <= topology->unit_count;
  return device->units.count && fits ? device->units.count : topology->unit_count;
}

cl_ulong weir_global_memory_bytes(void) {
  static _Atomic cl_ulong known;
  cl_ulong bytes = atomic_load(&known);
  if (!bytes) {
    cl_ulong installed = (cl_ulong)sysconf(_SC_PHYS_PAGES) * (cl_ulong)sysconf(_SC_PAGESIZE);
    cl_ulong quota = weir_memory_quota("");
    /* Programs that fill the device must leave the host some room. */
    bytes = (quota < installed ? quota : installed) / 4 * 3;
    atomic_store(&known, bytes);
  }
  return bytes;
}

cl_ulong weir_max_allocation_bytes(void) {
  return weir_global_memory_bytes() / 2 >> 20 << 20;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
  WEIR_ENTER();
  if (platform)
    WEIR_CHECK(platform, weir_platform_kind);
  WEIR_REQUIRE(devices ? num_entries > 0 : num_devices != NULL, CL_INVALID_VALUE,
               "there is no room for an answer");
  cl_int error = weir_match_device_type(device_type);
  if (num_devices)
    *num_devices = error == CL_SUCCESS;
  if (devices && error == CL_SUCCESS)
    devices[0] = &weir_root_device;
  return error;
}

cl_int clRetainDevice(cl_device_id device) {
  WEIR_ENTER();
  return device == &weir_root_device ? CL_SUCCESS : weir_retain(device, &weir_device_kind);
}

cl_int clReleaseDevice(cl_device_id device) {
  WEIR_ENTER();
  return device == &weir_root_device ? CL_SUCCESS : weir_release(device, &weir_device_kind);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp) {
  WEIR_ENTER();
  WEIR_CHECK(device, weir_device_kind);
  WEIR_REQUIRE(host_timestamp, CL_INVALID_VALUE, "host_timestamp is NULL");
  *host_timestamp = weir_now_ns();
  return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp,
                               cl_ulong *host_timestamp) {
  WEIR_ENTER();
  WEIR_CHECK(device, weir_device_kind);
  WEIR_REQUIRE(device_timestamp && host_timestamp, CL_INVALID_VALUE, "a timestamp is NULL");
  *device_timestamp = *host_timestamp = weir_now_ns();
  return CL_SUCCESS;
}
