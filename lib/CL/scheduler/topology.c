/* Asks hwloc for the machine, and places the seats. */
#include "scheduler/topology.h"

#include "bounds.h"
#include "locks.h"
#include "scheduler/quota.h"
#include "settings.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

static struct weir_topology *_Atomic current;

/* hwloc describes the whole machine, whatever taskset or mpirun left to this process. */
static void restrict_to_binding(hwloc_topology_t tree) {
  hwloc_cpuset_t binding = hwloc_bitmap_alloc();
  if (binding && hwloc_get_cpubind(tree, binding, HWLOC_CPUBIND_PROCESS) == 0)
    hwloc_topology_restrict(tree, binding, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
  hwloc_bitmap_free(binding);
}

static bool load_tree(hwloc_topology_t *tree) {
  if (hwloc_topology_init(tree) != 0)
    return false;
  /* I/O discovery has an OpenCL plugin, which would re-enter the ICD loader. */
  hwloc_topology_set_io_types_filter(*tree, HWLOC_TYPE_FILTER_KEEP_NONE);
  hwloc_topology_set_flags(
      *tree, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_NO_DISTANCES |
                 HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
  if (hwloc_topology_load(*tree) != 0) {
    hwloc_topology_destroy(*tree);
    return false;
  }
  restrict_to_binding(*tree);
  return true;
}

static unsigned count_seats(hwloc_topology_t tree) {
  if (weir_settings()->threads)
    return weir_settings()->threads;
  unsigned cpus = (unsigned)hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_PU);
  uint64_t quota = hwloc_topology_is_thissystem(tree) ? weir_cpu_quota("") : UINT64_MAX;
  cpus = cpus < WEIR_MAX_THREADS ? cpus : WEIR_MAX_THREADS;
  return quota < cpus ? (unsigned)quota : cpus;
}

static struct weir_topology *discover(void) {
  struct weir_topology found;
  if (!load_tree(&found.tree))
    return NULL;
  found.seat_count = count_seats(found.tree);
  found.cpus = (hwloc_cpuset_t *)calloc(found.seat_count, sizeof(hwloc_cpuset_t));
  struct weir_topology *topology = malloc(sizeof *topology);
  hwloc_obj_t root = hwloc_get_root_obj(found.tree);
  if (topology && found.cpus &&
      hwloc_distrib(found.tree, &root, 1, found.cpus, found.seat_count, INT_MAX, 0) == 0) {
    *topology = found;
    return topology;
  }
  free(topology);
  free((void *)found.cpus);
  hwloc_topology_destroy(found.tree);
  return NULL;
}

const struct weir_topology *weir_topology(void) {
  if (!atomic_load(&current)) {
    weir_lock(WEIR_LOCK_TOPOLOGY);
    if (!atomic_load(&current))
      atomic_store(&current, discover());
    weir_unlock(WEIR_LOCK_TOPOLOGY);
  }
  return atomic_load(&current);
}

void weir_forget_topology(void) {
  atomic_store(&current, NULL);
}

hwloc_obj_t weir_seat_domain(const struct weir_topology *topology, unsigned seat,
                             hwloc_obj_type_t type) {
  hwloc_obj_t domain = NULL;
  while ((domain = hwloc_get_next_obj_by_type(topology->tree, type, domain)))
    if (hwloc_bitmap_isincluded(topology->cpus[seat], domain->cpuset))
      break;
  return domain;
}
