/* The limits that the device reports and enforces. docs/limits.md lists them. */
#ifndef WEIR_BOUNDS_H
#define WEIR_BOUNDS_H

enum {
  WEIR_MAX_THREADS = 4096,
  WEIR_MAX_LOCAL_BYTES = 1 << 20,
  /* Under WEIR_DEVICE=gpu. */
  WEIR_GPU_GROUP_SIZE = 1024,
  WEIR_GPU_LOCAL_BYTES = 64 << 10,
  WEIR_GPU_SUB_GROUP_SIZE = 32,
  /* Of one work-group. */
  WEIR_MAX_PRIVATE_BYTES = 1 << 30,
  WEIR_MAX_PARAMETER_BYTES = 4096,
  /* What the device reports. Constant memory is ordinary memory, so larger buffers work too. */
  WEIR_CONSTANT_BUFFER_BYTES = 4 << 20,
  WEIR_PREFERRED_MULTIPLE = 16,
  /* The size of the largest type, long16. */
  WEIR_BUFFER_ALIGNMENT = 128,
  WEIR_MAX_IMAGE_2D_SIZE = 16384,
  WEIR_MAX_IMAGE_3D_SIZE = 2048,
  WEIR_MAX_IMAGE_ARRAY_SIZE = 2048,
  WEIR_MAX_IMAGE_BUFFER_SIZE = 1 << 26,
  /* A released handle stays invalid until this many more of its kind have been released. */
  WEIR_HANDLE_QUARANTINE = 1024,
};

#endif
