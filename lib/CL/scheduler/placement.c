/* Asks hwloc for the machine, and places the units. hwloc's tree is gone again afterwards: while a
 * process has one, all that it creates later get the same plugins. */
#include "bounds.h"
#include "scheduler/quota.h"
#include "scheduler/room.h"
#include "scheduler/topology.h"

#include <hwloc.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Well above what hwloc needs to describe a machine. */
enum {
  TREE_BYTES = 1 << 20,
  TREE_BYTES_PER_CPU = 16 << 10,
};

/* hwloc's plugins are of no use here, take milliseconds to load, and bring X11, libxml2 and
 * libstdc++ into the process. hwloc_topology_init loads them before any flag can be set, and the
 * static library is not position-independent, so only a variable keeps them out. Unless the user
 * has set it, for that one call the environment is a copy that has it. Unlike setenv, that is safe
 * beside a getenv on another thread, which is also why the copy is never freed. */
static int init_without_plugins(hwloc_topology_t *tree) {
  static char **copy;
  const char *plugins = getenv("HWLOC_PLUGINS_PATH");
  if (plugins && !*plugins)
    return hwloc_topology_init(tree);
  char **original = environ;
  size_t count = 0;
  while (original && original[count])
    count++;
  copy = (char **)calloc(count + 2, sizeof *copy);
  if (!copy)
    return -1;
  copy[0] = "HWLOC_PLUGINS_PATH=";
  for (size_t index = 0; index < count; index++)
    copy[index + 1] = original[index];
  __atomic_store_n(&environ, copy, __ATOMIC_RELEASE);
  int result = hwloc_topology_init(tree);
  __atomic_compare_exchange_n(&environ, &(char **){copy}, original, false, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
  return result;
}

/* hwloc describes the whole machine, whatever taskset or mpirun left to this process. */
static void restrict_to_binding(hwloc_topology_t tree) {
  hwloc_cpuset_t binding = hwloc_bitmap_alloc();
  if (binding && hwloc_get_cpubind(tree, binding, HWLOC_CPUBIND_PROCESS) == 0)
    hwloc_topology_restrict(tree, binding, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
  hwloc_bitmap_free(binding);
}

/* A file such as a cluster's scheduler leaves describes this machine, so bindings hold. hwloc
 * believes the flag for that only if it gets the file by a call. */
static unsigned long adopt_description(hwloc_topology_t tree) {
  const char *file = secure_getenv("HWLOC_XMLFILE");
  bool is_adopted =
      file && *file && !secure_getenv("HWLOC_SYNTHETIC") && hwloc_topology_set_xml(tree, file) == 0;
  return is_adopted ? HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM : 0;
}

static bool load_tree(hwloc_topology_t *tree) {
  size_t cpus = (size_t)sysconf(_SC_NPROCESSORS_CONF);
  if (!weir_has_room(TREE_BYTES + cpus * TREE_BYTES_PER_CPU) || init_without_plugins(tree) != 0)
    return false;
  /* The application may have loaded the plugins, and the one for OpenCL re-enters the ICD loader.
   */
  hwloc_topology_set_io_types_filter(*tree, HWLOC_TYPE_FILTER_KEEP_NONE);
  hwloc_topology_set_flags(*tree,
                           adopt_description(*tree) | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING |
                               HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
                               HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
  if (hwloc_topology_load(*tree) != 0) {
    hwloc_topology_destroy(*tree);
    return false;
  }
  restrict_to_binding(*tree);
  return true;
}

static unsigned count_units(hwloc_topology_t tree, const char *root) {
  unsigned cpus = (unsigned)hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_PU);
  uint64_t quota =
      cpus > 1 && hwloc_topology_is_thissystem(tree) ? weir_cpu_quota(root) : UINT64_MAX;
  cpus = cpus < WEIR_MAX_THREADS ? cpus : WEIR_MAX_THREADS;
  return quota < cpus ? (unsigned)quota : cpus;
}

static int find_domain(hwloc_topology_t tree, hwloc_obj_type_t type, hwloc_const_cpuset_t cpus) {
  for (hwloc_obj_t domain = NULL; (domain = hwloc_get_next_obj_by_type(tree, type, domain));)
    if (hwloc_bitmap_isincluded(cpus, domain->cpuset))
      return (int)domain->logical_index;
  return WEIR_NO_DOMAIN;
}

static void place_unit(hwloc_topology_t tree, hwloc_const_cpuset_t cpus,
                       struct weir_compute_unit *unit) {
  static const hwloc_obj_type_t types[WEIR_DOMAIN_COUNT] = {HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L4CACHE,
                                                            HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE,
                                                            HWLOC_OBJ_L1CACHE};
  for (int cpu = hwloc_bitmap_first(cpus); cpu >= 0; cpu = hwloc_bitmap_next(cpus, cpu))
    CPU_SET(cpu, &unit->cpus);
  for (int domain = 0; domain < WEIR_DOMAIN_COUNT; domain++)
    unit->domains[domain] = find_domain(tree, types[domain], cpus);
}

static bool distribute(hwloc_topology_t tree, struct weir_topology *topology) {
  unsigned count = topology->unit_count;
  hwloc_cpuset_t *shares = (hwloc_cpuset_t *)calloc(count, sizeof(hwloc_cpuset_t));
  hwloc_obj_t root = hwloc_get_root_obj(tree);
  bool is_whole = shares && hwloc_distrib(tree, &root, 1, shares, count, INT_MAX, 0) == 0;
  for (unsigned unit = 0; shares && unit < count; unit++) {
    is_whole &= shares[unit] != NULL;
    if (is_whole)
      place_unit(tree, shares[unit], &topology->units[unit]);
    hwloc_bitmap_free(shares[unit]);
  }
  free((void *)shares);
  return is_whole;
}

static void describe_cpu(hwloc_topology_t tree, struct weir_topology *topology) {
  const char *model = NULL;
  topology->cache_line_bytes = 64;
  for (hwloc_obj_t level = hwloc_get_obj_by_type(tree, HWLOC_OBJ_PU, 0); level;
       level = level->parent) {
    if (hwloc_obj_type_is_dcache(level->type) && level->attr->cache.linesize) {
      topology->cache_bytes = level->attr->cache.size;
      topology->cache_line_bytes = level->attr->cache.linesize;
    }
    model = model ? model : hwloc_obj_get_info_by_name(level, "CPUModel");
  }
  snprintf(topology->cpu_model, sizeof topology->cpu_model, "%s", model ? model : "CPU");
  topology->is_real = hwloc_topology_is_thissystem(tree);
}

struct weir_topology *weir_place_units(unsigned count, const char *root) {
  hwloc_topology_t tree = NULL;
  if (!load_tree(&tree))
    return NULL;
  count = count ? count : count_units(tree, root);
  struct weir_topology *topology = calloc(1, sizeof *topology + count * sizeof *topology->units);
  if (topology) {
    topology->unit_count = count;
    describe_cpu(tree, topology);
  }
  if (topology && !distribute(tree, topology)) {
    free(topology);
    topology = NULL;
  }
  hwloc_topology_destroy(tree);
  return topology;
}
