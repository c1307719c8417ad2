/* The audit's own state. All of it is under WEIR_LOCK_AUDIT, but for a record that is not placed
 * yet, and for the regions and sites of one that has not ended. */
#ifndef WEIR_RECORD_H
#define WEIR_RECORD_H

#include "audit/audit.h"
#include "findings/callers.h"

#include <stdatomic.h>
#include <sys/types.h>

struct weir_open_mapping;
struct weir_source;

struct weir_record {
  atomic_uint references;
  const char *call; /* the entry point that enqueued it */
  struct weir_callers callers;
  uint32_t queue;
  pid_t process;
  /* Only for launches. */
  const char *kernel;
  const struct weir_container *container;
  void *holder;
  struct weir_kernel_site *sites;
  size_t site_count;
  bool is_counted; /* among the unfinished launches */

  struct weir_region *regions;
  size_t region_count;
  /* What is known when it is enqueued. */
  struct weir_span *writable;
  size_t writable_count;
  struct weir_source *source;        /* until it is placed */
  struct weir_open_mapping *mapping; /* likewise */
  bool is_map, is_unmap;

  struct weir_epoch epoch; /* tick 0 until it is placed, and for a user event */
  struct weir_clock clock; /* itself, and what it follows through events and queues */
  /* The tick of the last call that it needs: its own, or one that sets a user event. */
  uint64_t released;
  uint64_t observed; /* the tick at which the host learnt of its end, or 0 */
  bool has_ended;
  /* In the list of unfinished records, and then in that of its chain. */
  struct weir_record *older, *newer;
};

/* One command's side of a conflict. */
struct weir_party {
  const struct weir_record *record;
  const struct weir_region *region;
};

/* record.c */
struct weir_record *weir_record_retain(struct weir_record *record);
/* Frees what it touched. Not under the lock, since a kernel's code may go with it. */
void weir_strip_record(struct weir_record *record);
bool weir_region_of(const struct weir_area *area, unsigned use, struct weir_region *region);
struct weir_span weir_hull_of(const struct weir_area *area);
/* The address of row number `row`, counted through all slices. */
const char *weir_row_of(const struct weir_area *area, size_t row);

/* order.c */
bool weir_precedes(const struct weir_record *earlier, const struct weir_record *later);
bool weir_is_observed(struct weir_epoch epoch);
/* Whether all commands that have yet to end follow it. */
bool weir_is_past(const struct weir_record *record);
const struct weir_record *weir_oldest_unfinished(void);
/* For a record that ends: visits those that have ended and do not precede it. */
void weir_visit_concurrent(const struct weir_record *record,
                           void (*visit)(const struct weir_record *other, const void *context),
                           const void *context);

/* mappings.c */
void weir_place_mapping(struct weir_record *record);
void weir_check_mappings(const struct weir_record *ended, bool has_run);
void weir_retire_mappings(void);
void weir_forget_mapped(struct weir_span span);
void weir_free_mapping(struct weir_open_mapping *mapping);

/* sources.c */
void weir_place_source(struct weir_record *record);
void weir_check_observed_sources(void);
void weir_forget_sources(struct weir_span span);

/* report.c */
void weir_report_race(struct weir_party one, struct weir_party other, struct weir_span common);
/* `unmap` is NULL if there is none so far. */
void weir_report_mapped(struct weir_party user, struct weir_party map,
                        const struct weir_record *unmap, struct weir_span common);
void weir_report_changed_source(const struct weir_record *record, size_t bytes, bool is_freed);
/* Reports that memory ran out. The order is then not known, so no more races are reported. */
void weir_give_up_audit(const struct weir_record *record);

#endif
