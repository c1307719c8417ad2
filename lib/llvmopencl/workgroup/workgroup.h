/* The function that runs a range of groups, as it is being written. */
#ifndef WEIR_WORKGROUP_H
#define WEIR_WORKGROUP_H

#include "llvmopencl/plan/plan.h"

struct weir_group {
  struct weir_unit *unit;
  struct weir_ir *ir;
  struct weir_plan **plans; /* by region index */
  /* From what regions take as inputs to their values here. */
  struct weir_map values;
  /* The current group's size along each axis. */
  LLVMValueRef size[3];
  /* In straight code, a saved value has a variable for each work-item, named after it. This maps
   * the slot's stand-in to an array of them. */
  struct weir_map variables;
  /* The order of work-items, if the launch gives one. */
  LLVMValueRef item_order;
  /* With one region nothing outlives a bundle, so all bundles use the same places. */
  bool reuses_items;
  /* Uniform slots are too many to be in registers round the dispatcher. */
  bool slots_in_memory;
};

/* items.c: runs a region for every work-item of the current group. */
void weir_run_items(struct weir_group *group, const struct weir_plan *plan);
/* sequence.c: runs the regions of the current group, from the first to the return. */
void weir_run_regions(struct weir_group *group);
/* group.c: defines the function of type weir_run_groups, and the struct weir_code. */
void weir_define_code(struct weir_unit *unit, struct weir_plan **plans);

/* Reads the slot that this address stands for. */
LLVMValueRef weir_read_uniform(struct weir_group *group, LLVMValueRef stand_in);

#endif
