/* The compute units: one for each thread that may run kernels at a time, spread over the CPUs that
 * the process may use, in the order of hwloc's tree. */
#ifndef WEIR_TOPOLOGY_H
#define WEIR_TOPOLOGY_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* In the order of the CL_DEVICE_AFFINITY_DOMAIN_ bits. */
enum weir_domain {
  WEIR_NUMA,
  WEIR_L4,
  WEIR_L3,
  WEIR_L2,
  WEIR_L1,
  WEIR_DOMAIN_COUNT
};

enum {
  WEIR_NO_DOMAIN = -1
};

struct weir_compute_unit {
  /* With fewer units than CPUs each has several, so that the system can keep the threads of
   * different processes apart. */
  cpu_set_t cpus;
  /* The number of the node or cache that holds all those CPUs, or WEIR_NO_DOMAIN. */
  int domains[WEIR_DOMAIN_COUNT];
};

struct weir_topology {
  char cpu_model[64];
  /* Of the outermost cache. */
  uint64_t cache_bytes;
  unsigned cache_line_bytes;
  /* False for a machine that hwloc was told to imagine, whose CPUs cannot be bound to. */
  bool is_real;
  unsigned unit_count;
  struct weir_compute_unit units[];
};

/* A run of units. A count of 0 means all of them. */
struct weir_unit_range {
  unsigned first;
  unsigned count;
};

/* Examines the machine. With a count of 0 there is a unit for each CPU that the process's binding
 * and quota allow. `root` is as for weir_cpu_quota. NULL if there is no memory. */
struct weir_topology *weir_place_units(unsigned count, const char *root);

/* This process's topology, found on the first call. NULL if there is no memory. */
const struct weir_topology *weir_topology(void);
/* For a forked child, with WEIR_LOCK_TOPOLOGY held. */
void weir_forget_topology(void);

#endif
