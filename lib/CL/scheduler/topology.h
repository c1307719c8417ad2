/* The seats: one for each thread that may run kernels at a time, spread over the CPUs that the
 * process may use, in the order of hwloc's tree. A seat is what OpenCL calls a compute unit. */
#ifndef WEIR_TOPOLOGY_H
#define WEIR_TOPOLOGY_H

#include <hwloc.h>
#include <stdbool.h>

struct weir_topology {
  hwloc_topology_t tree;
  unsigned seat_count;
  /* The CPUs of each seat. With fewer seats than CPUs each has several, so that the system can keep
   * the threads of different processes apart. */
  hwloc_cpuset_t *cpus;
};

/* A run of seats. A count of 0 means all of them. */
struct weir_seats {
  unsigned first;
  unsigned count;
};

/* This process's topology, found on the first call. NULL if there is no memory. */
const struct weir_topology *weir_topology(void);
/* For a forked child, with WEIR_LOCK_TOPOLOGY held. */
void weir_forget_topology(void);

/* The object of `type` that holds all of a seat's CPUs, or NULL. */
hwloc_obj_t weir_seat_domain(const struct weir_topology *topology, unsigned seat,
                             hwloc_obj_type_t type);

#endif
