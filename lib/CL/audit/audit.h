/* The checks between commands. With checks on, each command has a record of the bytes that it
 * touches and of the order that the program asked for. With checks off it has none, and none of
 * these functions may be called but those that say so. */
#ifndef WEIR_AUDIT_H
#define WEIR_AUDIT_H

#include "audit/clock.h"
#include "audit/region.h"

#include <weir/container.h>

struct weir_record;

/* What the audit keeps in a queue. A zeroed one is empty. */
struct weir_queue_clocks {
  struct weir_clock all, barriers;
};

struct weir_placement {
  struct weir_queue_clocks *clocks;
  uint32_t queue;   /* its number, for reports */
  bool follows_all; /* the earlier commands of the queue, and not only the barriers */
  bool is_barrier;
};

/* A box of bytes. */
struct weir_area {
  const void *start;
  size_t row_bytes, rows, slices;
  size_t row_pitch, slice_pitch;
  struct weir_label label;
};

struct weir_kernel_place {
  const char *file;
  uint32_t line, column;
};

/* An access in a kernel's source, with the hull of what it touched. */
struct weir_kernel_site {
  struct weir_span hull;
  unsigned use;
  struct weir_kernel_place place, call;
};

/* NULL if there is no memory. */
struct weir_record *weir_record_create(void);
/* When its command is freed. */
void weir_record_release(struct weir_record *record);

/* What the command does, before it is placed. */
void weir_record_touch(struct weir_record *record, const struct weir_area *area, unsigned use);
/* The host must leave this memory alone until it knows that the command has ended. */
void weir_record_borrow(struct weir_record *record, const struct weir_area *source);
void weir_record_may_write(struct weir_record *record, struct weir_span span);
/* `holder` is an object that keeps the container and the kernel's code alive. */
void weir_record_launch(struct weir_record *record, const char *kernel,
                        const struct weir_container *container, void *holder);
/* An unmap ends the newest mapping with the same owner and start. */
void weir_record_map(struct weir_record *record, const void *owner, const struct weir_area *area,
                     unsigned use);
void weir_record_unmap(struct weir_record *record, const void *owner, const void *start);

/* Its order. A queue's commands must be placed one at a time, in that queue's order. */
void weir_record_wait_for(struct weir_record *record, const struct weir_record *earlier);
void weir_record_place(struct weir_record *record, struct weir_placement placement);

/* What a launch has found out, while it runs. These take over the bits and the array. */
void weir_record_add_region(struct weir_record *record, struct weir_region region);
void weir_record_set_sites(struct weir_record *record, struct weir_kernel_site *sites,
                           size_t count);
/* Reports that the command could not be checked, and why. */
void weir_record_unchecked(const struct weir_record *record, const char *reason);
/* The same, in the call that fails to enqueue a launch. */
void weir_report_refused_launch(const char *kernel, const char *reason);

/* Before the command's final status shows. Reports its races with those that have ended. */
void weir_record_end(struct weir_record *record, bool has_run);
/* Before an ended command lets a follower go. */
void weir_record_pass_on(const struct weir_record *record, struct weir_record *follower);
/* The host has learnt that the command has ended. */
void weir_record_observe(struct weir_record *record);

/* The memory is about to be freed, and its address may come again. Does nothing with checks off. */
void weir_audit_forget(const void *start, size_t bytes);

#endif
