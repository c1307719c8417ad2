/* Sub-devices. Each is a run of its parent's units, which lie in the order of hwloc's tree. */
#include "bounds.h"
#include "device.h"

#include <stdlib.h>

struct plan {
  /* The first unit to divide, and the number of units in each part. */
  unsigned first;
  unsigned parts;
  uint16_t sizes[WEIR_MAX_THREADS];
  /* The answer to CL_DEVICE_PARTITION_TYPE. */
  const cl_device_partition_property *properties;
  size_t length;
  cl_device_partition_property resolved[3];
};

static cl_device_affinity_domain bit_of(enum weir_domain kind) {
  return (cl_device_affinity_domain)CL_DEVICE_AFFINITY_DOMAIN_NUMA << kind;
}

static unsigned first_unit(cl_device_id device) {
  return weir_compute_units(device) == device->units.count ? device->units.first : 0;
}

/* Leaves no parts if a unit does not lie within one domain of the kind. */
static void divide_along(cl_device_id device, enum weir_domain kind, struct plan *plan) {
  unsigned first = first_unit(device);
  unsigned units = weir_compute_units(device);
  int previous = WEIR_NO_DOMAIN;
  plan->parts = 0;
  for (unsigned unit = first; unit < first + units; unit++) {
    int domain = weir_topology()->units[unit].domains[kind];
    if (domain == WEIR_NO_DOMAIN) {
      plan->parts = 0;
      return;
    }
    if (domain != previous)
      plan->sizes[plan->parts++] = 0;
    plan->sizes[plan->parts - 1]++;
    previous = domain;
  }
}

cl_device_affinity_domain weir_affinity_domains(cl_device_id device) {
  cl_device_affinity_domain domains = 0;
  struct plan plan;
  for (enum weir_domain kind = 0; kind < WEIR_DOMAIN_COUNT; kind++) {
    divide_along(device, kind, &plan);
    if (plan.parts > 1)
      domains |= bit_of(kind) | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
  }
  return domains;
}

static cl_int plan_equally(unsigned units, struct plan *plan) {
  cl_device_partition_property size = plan->properties[1];
  WEIR_REQUIRE(size > 0, CL_INVALID_VALUE, "a part needs at least one compute unit");
  WEIR_REQUIRE(size <= units, CL_INVALID_DEVICE_PARTITION_COUNT, "there are only %u compute units",
               units);
  WEIR_REQUIRE(size < units, CL_DEVICE_PARTITION_FAILED, "one part would be the whole device");
  while (plan->parts < units / size)
    plan->sizes[plan->parts++] = (uint16_t)size;
  plan->length = 3;
  return CL_SUCCESS;
}

static cl_int plan_by_counts(unsigned units, struct plan *plan) {
  unsigned left = units;
  for (const cl_device_partition_property *size = plan->properties + 1; *size; size++) {
    WEIR_REQUIRE(*size > 0 && *size <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
                 "the counts do not fit into %u compute units", units);
    left -= (unsigned)*size;
    plan->sizes[plan->parts++] = (uint16_t)*size;
  }
  WEIR_REQUIRE(plan->parts, CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
  plan->length = plan->parts + 3;
  return CL_SUCCESS;
}

static cl_int plan_by_domain(cl_device_id device, struct plan *plan) {
  cl_device_affinity_domain asked = (cl_device_affinity_domain)plan->properties[1];
  for (enum weir_domain kind = 0; kind < WEIR_DOMAIN_COUNT; kind++) {
    if (asked != bit_of(kind) && asked != CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)
      continue;
    divide_along(device, kind, plan);
    if (plan->parts > 1) {
      plan->resolved[0] = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
      plan->resolved[1] = (cl_device_partition_property)bit_of(kind);
      plan->properties = plan->resolved;
      plan->length = WEIR_COUNT(plan->resolved);
      return CL_SUCCESS;
    }
  }
  return WEIR_FAIL(CL_INVALID_VALUE, "the device does not divide along domain 0x%lx", asked);
}

static cl_int make_plan(cl_device_id device, struct plan *plan) {
  unsigned units = weir_compute_units(device);
  WEIR_REQUIRE(plan->properties, CL_INVALID_VALUE, "properties is NULL");
  WEIR_REQUIRE(units > 1, CL_INVALID_VALUE, "a single compute unit cannot be divided");
  plan->first = first_unit(device);
  switch (plan->properties[0]) {
  case CL_DEVICE_PARTITION_EQUALLY:
    return plan_equally(units, plan);
  case CL_DEVICE_PARTITION_BY_COUNTS:
    return plan_by_counts(units, plan);
  case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
    return plan_by_domain(device, plan);
  default:
    return WEIR_FAIL(CL_INVALID_VALUE, "0x%lx is no way to partition", plan->properties[0]);
  }
}

static cl_device_id create_part(cl_device_id parent, const struct plan *plan,
                                struct weir_unit_range units) {
  cl_device_id device = weir_new_object(&weir_device_kind);
  if (!device)
    return NULL;
  device->parent = weir_hold(parent);
  device->units = units;
  device->partition = weir_duplicate(plan->properties, plan->length * sizeof *plan->properties);
  if (!device->partition) {
    weir_discard(device);
    return NULL;
  }
  device->partition_length = plan->length;
  device->partition[plan->length - 1] = 0;
  return device;
}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices,
                          cl_uint *num_devices_ret) {
  WEIR_ENTER();
  WEIR_CHECK(in_device, weir_device_kind);
  struct plan plan = {.properties = properties};
  WEIR_TRY(make_plan(in_device, &plan));
  WEIR_REQUIRE(!out_devices || num_devices >= plan.parts, CL_INVALID_VALUE,
               "there are %u parts, and room for %u", plan.parts, num_devices);
  unsigned first = plan.first;
  for (unsigned part = 0; out_devices && part < plan.parts; part++) {
    out_devices[part] =
        create_part(in_device, &plan, (struct weir_unit_range){first, plan.sizes[part]});
    if (!out_devices[part]) {
      while (part--)
        weir_discard(out_devices[part]);
      return WEIR_NO_MEMORY();
    }
    first += plan.sizes[part];
  }
  if (num_devices_ret)
    *num_devices_ret = plan.parts;
  return CL_SUCCESS;
}
