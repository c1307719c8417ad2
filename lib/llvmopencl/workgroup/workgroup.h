/* The pass "replicate": the loops over a range of groups, and over the work-items of each. */
#ifndef WEIR_WORKGROUP_H
#define WEIR_WORKGROUP_H

#include "llvmopencl/plan/plan.h"

void weir_replicate(struct weir_unit *unit);

/* The function that runs a range of groups, as it is being written. */
struct weir_group {
  struct weir_unit *unit;
  struct weir_ir *ir;
  LLVMValueRef function;
  LLVMValueRef private_memory;
  /* By dimension, as i64. */
  LLVMValueRef enqueued_size[3];
  /* The current group's size along each axis. */
  LLVMValueRef size[3];
  /* In straight code, a saved value has a variable for each work-item, named after it. This maps
   * the first to an array of them. */
  struct weir_map variables;
  /* The order of work-items, if the launch gives one. */
  LLVMValueRef item_order;
  /* With one region nothing outlives a bundle, so all bundles use the same private memory. */
  bool reuses_items;
};

/* storage.c: gives the slots their memory, and returns the value of WEIR_CAPACITY. */
LLVMValueRef weir_lay_out_private_memory(struct weir_group *group);
/* stack.c: returns the function for the descriptor, which is `groups` unless the kernel recurses.
 */
LLVMValueRef weir_guard_stack(struct weir_unit *unit, LLVMValueRef groups);
/* items.c: replaces the call of a region by its runs for every work-item of the current group. */
void weir_run_items(struct weir_group *group, LLVMValueRef call);

/* Adds the struct weir_code through which a kernel is run. */
void weir_define_code(struct weir_ir *ir, const char *symbol, const struct weir_code *code,
                      LLVMValueRef run);

#endif
