/* Compute units and sub-devices on a synthetic machine with two sockets of 64 cores, and control
 * groups in a made-up file system. Two of the scheduler's files are linked in, to see inside. */
#include "api/common.h"
#include "scheduler/quota.h"
#include "scheduler/topology.h"

#include <ftw.h>
#include <hwloc.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  CORES = 128
};

static void use_big_machine(void) {
  setenv("HWLOC_SYNTHETIC", "package:2 [numa] l3:8 l2:8 core:1 pu:1", 1);
  unsetenv("WEIR_THREADS");
}

TEST_IN_CHILD(each_core_gets_one_unit_in_the_order_of_the_tree) {
  use_big_machine();
  struct weir_topology *topology = not_null(weir_place_units(0, ""));
  assert_int_equal(topology->unit_count, CORES);
  for (int unit = 0; unit < CORES; unit++) {
    assert_int_equal(CPU_COUNT(&topology->units[unit].cpus), 1);
    assert_true(CPU_ISSET(unit, &topology->units[unit].cpus));
    assert_int_equal(topology->units[unit].domains[WEIR_NUMA], unit / 64);
  }
  free(topology);
}

TEST_IN_CHILD(fewer_units_spread_over_sockets_and_caches) {
  use_big_machine();
  struct weir_topology *topology = not_null(weir_place_units(16, ""));
  for (int unit = 0; unit < 16; unit++) {
    assert_int_equal(CPU_COUNT(&topology->units[unit].cpus), 8);
    assert_int_equal(topology->units[unit].domains[WEIR_L3], unit);
    assert_int_equal(topology->units[unit].domains[WEIR_L2], WEIR_NO_DOMAIN);
  }
  free(topology);
}

static cl_uint divide(cl_device_id device, const cl_device_partition_property *how, cl_uint units,
                      cl_device_id *parts) {
  cl_uint count = 0;
  assert_success(clCreateSubDevices(device, how, CORES, parts, &count));
  assert_answer(cl_uint, units, clGetDeviceInfo, parts[count - 1], CL_DEVICE_MAX_COMPUTE_UNITS);
  assert_answer(cl_device_id, device, clGetDeviceInfo, parts[0], CL_DEVICE_PARENT_DEVICE);
  return count;
}

#define HOW(way, ...)                                                                              \
  ((const cl_device_partition_property[]){CL_DEVICE_PARTITION_##way, __VA_ARGS__, 0})

TEST_IN_CHILD(sub_devices_follow_the_tree) {
  use_big_machine();
  cl_device_id sockets[CORES];
  cl_device_id parts[CORES];
  const cl_device_partition_property *next =
      HOW(BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
  assert_int_equal(divide(test_device(), next, 64, sockets), 2);
  assert_int_equal(divide(sockets[1], next, 8, parts), 8);
  cl_device_partition_property type[3];
  assert_success(clGetDeviceInfo(parts[0], CL_DEVICE_PARTITION_TYPE, sizeof type, type, NULL));
  assert_int_equal(type[1], CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE);
  run_sample(parts[7]);
  assert_int_equal(divide(test_device(), HOW(EQUALLY, 50), 50, parts), 2);
  assert_int_equal(divide(sockets[0], HOW(BY_COUNTS, 60, 1, 0), 1, parts), 2);
  run_sample(parts[1]);
  run_sample(test_device());
  assert_status(clCreateSubDevices(sockets[0], HOW(BY_COUNTS, 60, 5, 0), 0, NULL, NULL),
                CL_INVALID_DEVICE_PARTITION_COUNT);
  assert_status(clCreateSubDevices(sockets[0], HOW(EQUALLY, 64), 0, NULL, NULL),
                CL_DEVICE_PARTITION_FAILED);
  assert_refused(CL_INVALID_DEVICE, clCreateCommandQueue, test_context(), parts[0], 0);
}

static char root[] = "/tmp/weir-cgroup-XXXXXX";

static void put(const char *name, const char *text) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", root, name);
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
  FILE *file = not_null(fopen(path, "w"));
  fputs(text, file);
  fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status;
  (void)kind;
  (void)walk;
  return remove(path);
}

TEST_IN_CHILD(the_tightest_quota_of_a_group_and_its_ancestors_holds) {
  assert_non_null(mkdtemp(root));
  assert_int_equal(weir_cpu_quota(root), UINT64_MAX);
  put("proc/self/cgroup", "0::/job/step\n");
  put("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                             "30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  put("cg/job/step/cpu.max", "max 100000\n");
  assert_int_equal(weir_cpu_quota(root), UINT64_MAX);
  put("cg/job/cpu.max", "250000 100000\n");
  put("cg/job/step/memory.max", "1073741824\n");
  assert_int_equal(weir_cpu_quota(root), 3);
  assert_int_equal(weir_memory_quota(root), 1 << 30);
  assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

TEST_IN_CHILD(a_container_finds_its_version_1_quota) {
  assert_non_null(mkdtemp(root));
  put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  put("proc/self/mountinfo", "31 22 0:27 / /cg/set ro - cgroup cgroup rw,cpuset\n"
                             "32 22 0:28 /docker/abc /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
  put("cg/cpu/cpu.cfs_period_us", "100000\n");
  put("cg/cpu/cpu.cfs_quota_us", "-1\n");
  assert_int_equal(weir_cpu_quota(root), UINT64_MAX);
  put("cg/cpu/cpu.cfs_quota_us", "50000\n");
  assert_int_equal(weir_cpu_quota(root), 1);
  assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

TEST_IN_CHILD(a_quota_leaves_fewer_units_which_share_the_cpus) {
  assert_non_null(mkdtemp(root));
  put("proc/self/cgroup", "0::/\n");
  put("proc/self/mountinfo", "30 22 0:26 / /cg rw - cgroup2 cgroup2 rw\n");
  put("cg/cpu.max", "100000 100000\n");
  struct weir_topology *topology = not_null(weir_place_units(0, root));
  assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
  assert_int_equal(topology->unit_count, 1);
  cpu_set_t allowed;
  assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  assert_true(CPU_EQUAL(&topology->units[0].cpus, &allowed));
  free(topology);
}

static char **environment_seen_by_hwloc;

/* Takes the place of the C library's, for hwloc too. */
__attribute__((visibility("default"))) char *getenv(const char *name) {
  if (strcmp(name, "HWLOC_PLUGINS_PATH") == 0)
    environment_seen_by_hwloc = environ;
  return secure_getenv(name);
}

TEST_IN_CHILD(with_plugins_turned_off_the_environment_is_never_swapped) {
  setenv("HWLOC_PLUGINS_PATH", "", 1);
  free(not_null(weir_place_units(0, "")));
  assert_ptr_equal(environment_seen_by_hwloc, environ);
}

TEST_IN_CHILD(escapes_in_a_mount_are_read) {
  assert_non_null(mkdtemp(root));
  put("proc/self/cgroup", "0::/a\\x2db.scope/job\n");
  put("proc/self/mountinfo", "30 22 0:26 /a\\134x2db.scope /my\\040cg rw - cgroup2 cgroup2 rw\n");
  put("my cg/job/cpu.max", "200000 100000\n");
  assert_int_equal(weir_cpu_quota(root), 2);
  assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

TEST_IN_CHILD(a_binding_holds_where_a_file_describes_the_machine) {
  assert_non_null(mkdtemp(root));
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/machine.xml", root);
  hwloc_topology_t tree = NULL;
  assert_true(hwloc_topology_init(&tree) == 0 && hwloc_topology_load(tree) == 0 &&
              hwloc_topology_export_xml(tree, path, 0) == 0);
  hwloc_topology_destroy(tree);
  setenv("HWLOC_XMLFILE", path, 1);
  cpu_set_t one = test_bind_process();
  struct weir_topology *topology = not_null(weir_place_units(0, ""));
  assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
  assert_int_equal(topology->unit_count, 1);
  assert_true(topology->is_real && CPU_EQUAL(&topology->units[0].cpus, &one));
  free(topology);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_core_gets_one_unit_in_the_order_of_the_tree),
      cmocka_unit_test(fewer_units_spread_over_sockets_and_caches),
      cmocka_unit_test(sub_devices_follow_the_tree),
      cmocka_unit_test(the_tightest_quota_of_a_group_and_its_ancestors_holds),
      cmocka_unit_test(a_container_finds_its_version_1_quota),
      cmocka_unit_test(a_quota_leaves_fewer_units_which_share_the_cpus),
      cmocka_unit_test(with_plugins_turned_off_the_environment_is_never_swapped),
      cmocka_unit_test(escapes_in_a_mount_are_read),
      cmocka_unit_test(a_binding_holds_where_a_file_describes_the_machine),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
