/* The checker's state during one launch.
 *
 * Time is counted in ticks. A tick passes when a group starts, when a barrier opens and when an
 * atomic operation releases, so a recorded access is ordered before the present one if a tick that
 * both work-items took part in lies between them. Nothing depends on who ran first. */
#ifndef WEIR_INSPECTION_H
#define WEIR_INSPECTION_H

#include "queue/command.h"

#include <weir/check.h>
#include <weir/container.h>
#include <weir/image.h>
#include <weir/launch.h>

/* The memory behind an argument. */
struct weir_extent {
  uint64_t start; /* for a local argument, from the start of local memory */
  uint64_t bytes;
  uint64_t pointer; /* what the kernel gets, likewise: an SVM pointer may lie inside its block */
  /* The argument points to an image's descriptor, or into system SVM, which has no known ends. */
  bool is_unchecked;
  /* WEIR_SITE_READS or WEIR_SITE_WRITES, if the memory's flags forbid kernels that. */
  uint32_t forbidden;
  /* Only for images, whose extent is their pixels. */
  struct weir_image image;
  uint32_t pixel_bytes;
};

struct weir_watch {
  const struct weir_container *container;
  const struct weir_kernel_info *kernel;
  cl_context context;
  /* It is expected to follow pointers to memory that is none of its arguments. */
  bool shares_memory;
  struct weir_command *command; /* NULL with no checks */
  struct weir_extent extents[];
};

/* Objects that are in no kernel's table. The program's data is one when a pointer to one of its
 * variables has lost its origin. The indirect ones are the SVM and USM allocations that the launch
 * has reached through pointers that are no arguments. */
#define WEIR_PROGRAM_DATA (WEIR_UNKNOWN_OBJECT - 1)
#define WEIR_MAX_INDIRECT 256
#define WEIR_FIRST_INDIRECT (WEIR_PROGRAM_DATA - WEIR_MAX_INDIRECT)

static inline bool weir_is_indirect(uint32_t object) {
  return object - WEIR_FIRST_INDIRECT < WEIR_MAX_INDIRECT;
}

/* As the bits of cl_mem_fence_flags. */
enum weir_fence {
  WEIR_LOCAL_FENCE,
  WEIR_GLOBAL_FENCE,
  WEIR_IMAGE_FENCE,
  WEIR_FENCE_COUNT
};

/* The records of past accesses for a range of memory, in cells of 2^shift bytes. */
struct weir_shadow {
  uint64_t start, bytes;
  enum weir_fence fence;
  bool is_written; /* or else it can have no race */
  unsigned shift;
  struct weir_cell *cells;
};

struct weir_item_state {
  uint32_t acquired; /* the tick at which it last read what another had released */
  uint32_t sub_group_barriers;
  uint32_t copies; /* the async copies that it has started */
  uint32_t waits;
  bool has_fenced;
};

struct weir_sub_group_state {
  uint32_t fenced[WEIR_FENCE_COUNT];
  uint32_t acquired, acquiring; /* as a group's */
  uint32_t barriers;
  uint32_t last_site, last_item;
};

/* A group that has run, or is running. */
struct weir_group_history {
  uint64_t number;
  uint32_t started;
  uint32_t released; /* its accesses before this tick are ordered before a later acquire */
};

/* A work-item at a place in the source. */
struct weir_actor {
  uint32_t site, item;
  uint64_t group;
};

enum weir_fault {
  WEIR_FAULT_RACE,
  WEIR_FAULT_SAME_VALUE,
  WEIR_FAULT_OTHER_BARRIER,
  WEIR_FAULT_OTHER_FLAGS,
  WEIR_FAULT_RETURNED,
  WEIR_FAULT_SUB_GROUP,
  WEIR_FAULT_BOUNDS,
  WEIR_FAULT_INNER_BOUNDS,
  WEIR_FAULT_IMAGE_BOUNDS,
  WEIR_FAULT_UNINIT,
  WEIR_FAULT_DIVISION,
  WEIR_FAULT_FORBIDDEN,
  WEIR_FAULT_MISALIGNED,
  /* An access to what an async copy that is under way writes, or reads. */
  WEIR_FAULT_COPY_WRITES,
  WEIR_FAULT_COPY_READS,
  WEIR_FAULT_COPY_DIFFERS,
  WEIR_FAULT_COPY_NOT_BY_ALL,
  WEIR_FAULT_COPY_NOT_AWAITED,
  WEIR_FAULT_WAIT_DIFFERS,
  WEIR_FAULT_WAIT_FOR_NOTHING,
};

struct weir_fault_seen {
  enum weir_fault fault;
  struct weir_actor actor, other;
  uint32_t object;
  int64_t offset;  /* from the object's start; the address, for an unknown object */
  uint64_t bytes;  /* of the access */
  uint64_t extent; /* of the object */
  union {
    enum weir_sink sink; /* of an undefined value, at `other` */
    struct weir_index inner;
    int32_t coordinates[3];
  };
  uint64_t count;
};

struct weir_group_state {
  uint64_t number;
  uint32_t size;
  uint32_t started, fenced[WEIR_FENCE_COUNT];
  /* The latest acquire before the last barrier, and so far. */
  uint32_t acquired, acquiring;
  uint32_t waiting, returned, flags;
  struct weir_actor first_waiting, first_returned;
  uint32_t copies_started, copy_count; /* async copies: ever, and under way */
  bool has_dropped_copies;
  uint32_t atomic_reads;
  /* The latest wait for copies, with a hash of the events that its first work-item gave. */
  uint32_t waits;
  struct weir_actor first_to_wait;
  uint64_t awaited;
  /* Its work-items have met different barriers or copies, so what they do has no order to check. */
  bool has_split;
};

struct weir_inspection {
  /* What an access out of bounds reads or writes instead. */
  _Alignas(WEIR_WIDEST_ACCESS) char spare[WEIR_WIDEST_ACCESS];
  const struct weir_watch *watch;
  const struct weir_launch *launch;
  uint32_t checks;
  uint32_t sub_group_size;
  uint32_t warp; /* the work-items that are trusted to run in step, or 0 */
  bool is_out_of_memory;

  /* The kernel's table, from its first event on. */
  const struct weir_check_table *table;
  const struct weir_checked_object *objects;
  const struct weir_site *sites;
  const char *text;

  /* Local memory, the program's data, then one for each argument. Overlapping ones are merged, and
   * shadow_of leads from each of these to the one that stands for it. */
  struct weir_shadow *shadows;
  struct weir_shadow **shadow_of;
  /* The shadows of the indirect objects, which follow the others. */
  struct weir_shadow *indirect;
  uint32_t indirect_count;
  struct weir_same_write *same_writes;
  struct weir_values *values; /* NULL unless a check follows them */
  struct weir_async_copy *copies;
  /* The objects that have announced themselves, and by object their address in each work-item. */
  uint32_t *announced;
  uint32_t announced_count;
  uint64_t **addresses;
  /* The pages outside every object that were last found to be the application's. */
  uint64_t mapped_start, mapped_end;

  uint32_t tick;
  struct weir_group_state group;
  struct weir_item_state *items;
  struct weir_sub_group_state *sub_groups;
  struct weir_group_history *history;
  uint64_t history_count;

  struct weir_footprint *footprint;
  struct weir_site_cache *caches;

  struct weir_fault_seen *faults;
  uint32_t fault_count;
};

enum {
  WEIR_LOCAL_SHADOW,
  WEIR_PROGRAM_SHADOW,
  WEIR_ARGUMENT_SHADOWS
};

/* A run of bytes that an access touches. */
struct weir_touch {
  uint32_t site, item, flags;
  uint64_t address, bytes;
  const char *contents; /* what a plain write puts there */
};

/* inspection.c */
bool weir_open_inspection(struct weir_inspection *inspection, void *local_memory);
void weir_adopt_table(struct weir_inspection *inspection, const struct weir_check_table *table);
/* Makes an object of the allocation at this address. False if there is none, or no new one. */
bool weir_add_indirect(struct weir_inspection *inspection, uint64_t address);
void weir_free_cells(struct weir_inspection *inspection);
void weir_note_fault(struct weir_inspection *inspection, struct weir_fault_seen seen);
void weir_close_inspection(struct weir_inspection *inspection);
/* A group's index and size along each dimension. */
void weir_group_shape(const struct weir_launch *launch, uint64_t group, uint64_t index[3],
                      uint64_t size[3]);

/* groups.c */
void weir_start_group(struct weir_inspection *inspection, uint64_t number);
void weir_end_group(struct weir_inspection *inspection);
void weir_on_event(void *context, uint32_t event, uint32_t number, uint32_t item, uint64_t value);

/* site_cache.c */
uint64_t weir_on_access(void *context, uint32_t site, uint32_t item, uint64_t address,
                        uint64_t bytes, uint32_t object, uint64_t base, uint64_t transit);

/* access.c */
void weir_check_image_write(struct weir_inspection *inspection, struct weir_actor actor,
                            const struct weir_transit *transit);

/* copies.c. Puts the copy's event into its arguments. */
void weir_start_copy(struct weir_inspection *inspection, struct weir_actor actor,
                     struct weir_async_arguments *arguments);
void weir_wait_for_copies(struct weir_inspection *inspection, const struct weir_touch *list);
void weir_end_copies(struct weir_inspection *inspection);
/* Whether the access races with a copy. If so, fills in the fault's kind and `other`. */
bool weir_disturbs_copy(const struct weir_inspection *inspection, const struct weir_touch *touch,
                        struct weir_fault_seen *race);

/* races.c. Records the access. If it races, fills in the fault's kind, `other` and address. */
bool weir_find_race(struct weir_inspection *inspection, struct weir_shadow *shadow,
                    const struct weir_touch *touch, struct weir_fault_seen *race);
/* For memory with no shadow: an atomic operation there may still order other accesses. */
void weir_follow_unchecked(struct weir_inspection *inspection, const struct weir_touch *touch);

/* describe.c */
void weir_report_faults(const struct weir_inspection *inspection);

#endif
