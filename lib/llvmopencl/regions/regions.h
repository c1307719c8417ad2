/* Regions: the pieces of a kernel that run for the whole group, one after another.
 *
 * Every block belongs to exactly one region, and a region is entered only at its head, so the code
 * does not grow with the paths among barriers. A region starts at the entry, at a barrier, or where
 * paths from different regions join. */
#ifndef WEIR_REGIONS_H
#define WEIR_REGIONS_H

#include "llvmopencl/unit/unit.h"

/* Which work-items a region runs for. */
enum weir_active_set {
  WEIR_UNKNOWN_SET,
  WEIR_WHOLE_GROUP,
  WEIR_NOT_RETURNED, /* all that have not returned */
  WEIR_ANY_SUBSET,   /* others may be waiting elsewhere */
};

enum weir_storage {
  WEIR_KEPT_ONCE,
  WEIR_REMATERIALISED,
  WEIR_SAVED,
};

/* Memory for carried values: one element, or one for each work-item. */
struct weir_slot {
  const char *name;
  LLVMTypeRef type;
  bool per_item;
  /* What regions take as inputs: the slot's address and, if it has one element, a placeholder for
   * what that held when the region started. */
  LLVMValueRef address;
  LLVMValueRef on_entry;
  struct weir_bits live; /* the regions at whose head it holds a value */
  /* In a verifying build, where each work-item keeps its own value of what is kept once. */
  struct weir_slot *own;
};

struct weir_carried {
  LLVMValueRef value;
  const char *name; /* of its variable, or "" */
  enum weir_storage storage;
  bool is_data; /* it is saved, and does not follow from the ids */
  /* The regions at whose head it is live or, if it is rematerialised, that use it. */
  struct weir_bits live;
  struct weir_slot *slot;
};

struct weir_exit {
  struct weir_node *from;
  unsigned successor;
  struct weir_region *target; /* NULL for a return */
  LLVMBasicBlockRef block;    /* ends with the region's `ret` */
};

typedef WEIR_LIST(struct weir_region *) weir_region_list;

struct weir_region {
  unsigned index;
  enum weir_cut cut;
  struct weir_node *head;
  weir_nodes nodes;
  WEIR_LIST(struct weir_exit *) exits;
  weir_region_list predecessors;
  /* Every work-item that may still meet a barrier comes here together with the others. */
  bool convergent;

  enum weir_active_set active;
  bool is_masked; /* it starts by testing whether the work-item is active */
  /* The next region is the first that anyone waits at. Otherwise all take the same exit. */
  bool dispatches;
  /* The position in the order in which waiting regions go, if anyone can wait at this one. */
  unsigned rank;

  WEIR_LIST(struct weir_carried *) defined;
  /* The region for one work-item. It takes the ids, and then the values that `inputs` stand for:
   * parameters of the item function, and slots. It returns nothing. */
  LLVMValueRef function;
  weir_values inputs;
};

struct weir_regions {
  struct weir_flow *flow;
  struct weir_shapes *shapes;
  weir_region_list all;
  struct weir_region **of_node; /* by node index; NULL for nodes with no block */

  WEIR_LIST(struct weir_carried *) carried;
  struct weir_map carried_of_value;
  WEIR_LIST(struct weir_slot *) slots;
  /* Those of them that are variables for a debugger to see. */
  WEIR_LIST(struct weir_slot *) variables;
  /* Holds the slots' allocas and placeholders. */
  LLVMBasicBlockRef slot_block;

  /* The index of the region that all go to next, or WEIR_RETURNED. */
  struct weir_slot *next;
  /* Until it is set, the survivors are the whole group. */
  struct weir_slot *anyone_returned;
  /* A bit for each rank, in words of 64: someone waits at that region. */
  WEIR_LIST(struct weir_slot *) waiting;
  weir_region_list by_rank;
};

enum {
  WEIR_RETURNED = -1
};

static inline struct weir_region *region_of(const struct weir_regions *regions,
                                            LLVMValueRef instruction) {
  return regions->of_node[node_of(regions->flow, instruction)->index];
}

static inline bool is_head_phi(const struct weir_regions *regions, LLVMValueRef value) {
  return LLVMIsAPHINode(value) &&
         region_of(regions, value)->head->block == LLVMGetInstructionParent(value);
}

void weir_cut_regions(struct weir_unit *unit);

/* The steps of weir_cut_regions, in order. */
void weir_partition(struct weir_unit *unit);
void weir_find_active_sets(struct weir_unit *unit);
void weir_adopt_variables(struct weir_unit *unit);
void weir_find_carried(struct weir_unit *unit);
void weir_carry_values(struct weir_unit *unit);
void weir_swap_variables(struct weir_unit *unit);
void weir_route(struct weir_unit *unit);
void weir_sequence_regions(struct weir_unit *unit);
void weir_describe_region(struct weir_unit *unit, const struct weir_region *region);

/* Adds to `varying` the uniform loads that must not be taken for such, and returns whether any. */
bool weir_demote_overwritten_loads(struct weir_ir *ir, const struct weir_regions *regions,
                                   struct weir_map *varying);

struct weir_slot *weir_new_slot(struct weir_unit *unit, const char *name, LLVMTypeRef type,
                                bool per_item);
/* These access the running work-item's element. */
LLVMValueRef weir_element_of(struct weir_unit *unit, const struct weir_slot *slot);
LLVMValueRef weir_read_slot(struct weir_unit *unit, const struct weir_slot *slot);
void weir_write_slot(struct weir_unit *unit, const struct weir_slot *slot, LLVMValueRef value);

/* The region that all of a region's exits lead to, if there is just one (NULL: the return). */
bool weir_has_one_target(const struct weir_region *region, struct weir_region **target);

#endif
