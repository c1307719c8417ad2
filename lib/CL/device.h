/* The CPU device, and sub-devices of it. They all share one memory and run the same code. */
#ifndef WEIR_DEVICE_H
#define WEIR_DEVICE_H

#include "object.h"
#include "scheduler/topology.h"

struct _cl_device_id {
  struct weir_object object;
  cl_device_id parent; /* NULL for the root device */
  struct weir_unit_range units;
  /* How it was cut from its parent, with the closing 0. */
  cl_device_partition_property *partition;
  size_t partition_length;
};

extern struct _cl_device_id weir_root_device;
extern struct weir_kind weir_device_kind;

/* What the device presents itself as, with the limits that it reports and enforces. */
struct weir_device_model {
  cl_device_type type;
  unsigned group_size;
  unsigned preferred_multiple;
  unsigned local_bytes;
  cl_device_local_mem_type local_memory_type;
};

const struct weir_device_model *weir_device_model(void);

/* CL_SUCCESS if `type` includes the device. */
cl_int weir_match_device_type(cl_device_type type);

/* The number of compute units, or 0 if the machine could not be examined. */
unsigned weir_compute_units(cl_device_id device);

/* The affinity domains along which the device falls into more than one part. */
cl_device_affinity_domain weir_affinity_domains(cl_device_id device);

cl_ulong weir_global_memory_bytes(void);
cl_ulong weir_max_allocation_bytes(void);

#endif
