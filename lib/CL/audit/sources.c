/* The host's arrays that non-blocking commands read. Each is hashed when its command is enqueued,
 * and again when the host learns of the end: until then the command might still have been reading.
 * An array that another command may write is followed only up to that command. */
#include "audit/record.h"

#include "format/codec.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weir/variant.h>

struct weir_source {
  struct weir_area area;
  struct weir_digest digest;
  struct weir_record *record;
  struct weir_source *next;
};

static struct weir_source *sources;

static struct weir_digest digest_of(const struct weir_area *area) {
  struct weir_digest pair[2] = {0};
  for (size_t row = 0; row < area->rows * area->slices; row++) {
    pair[1] = weir_digest_of((struct weir_bytes){weir_row_of(area, row), area->row_bytes});
    pair[0] = weir_digest_of((struct weir_bytes){pair, sizeof pair});
  }
  return pair[0];
}

void weir_record_borrow(struct weir_record *record, const struct weir_area *source) {
  if (!(weir_settings()->checks & WEIR_CHECK_RACE) || !source->row_bytes)
    return;
  record->source = malloc(sizeof *record->source);
  if (record->source)
    *record->source = (struct weir_source){.area = *source};
  else
    weir_give_up_audit(record);
}

/* This does nothing, but fails on a page that is not mapped. */
static bool is_still_there(struct weir_span span) {
  uintptr_t start = span.start & -(uintptr_t)getpagesize();
  return msync((void *)start, span.end - start, MS_ASYNC) == 0;
}

static void check(const struct weir_source *source) {
  const struct weir_area *area = &source->area;
  size_t bytes = area->row_bytes * area->rows * area->slices;
  if (!is_still_there(weir_hull_of(area))) {
    weir_report_changed_source(source->record, bytes, true);
    return;
  }
  struct weir_digest digest = digest_of(area);
  if (memcmp(&digest, &source->digest, sizeof digest) != 0)
    weir_report_changed_source(source->record, bytes, false);
}

static void drop_sources(bool (*goes)(const struct weir_source *source, const void *context),
                         const void *context, bool checks) {
  for (struct weir_source **link = &sources; *link;) {
    struct weir_source *source = *link;
    if (!goes(source, context)) {
      link = &source->next;
      continue;
    }
    if (checks)
      check(source);
    *link = source->next;
    weir_record_release(source->record);
    free(source);
  }
}

static bool lies_in(const struct weir_source *source, const void *span) {
  return weir_spans_overlap(weir_hull_of(&source->area), *(const struct weir_span *)span);
}

static bool may_be_written_by(const struct weir_source *source, const void *context) {
  const struct weir_record *record = context;
  for (size_t i = 0; i < record->writable_count; i++)
    if (lies_in(source, &record->writable[i]))
      return true;
  return false;
}

void weir_place_source(struct weir_record *record) {
  if (record->writable_count)
    drop_sources(may_be_written_by, record, true);
  struct weir_source *source = record->source;
  if (!source || may_be_written_by(source, record))
    return;
  for (const struct weir_record *other = weir_oldest_unfinished(); other; other = other->newer)
    if (may_be_written_by(source, other))
      return;
  record->source = NULL;
  source->digest = digest_of(&source->area);
  source->record = weir_record_retain(record);
  source->next = sources;
  sources = source;
}

static bool is_observed(const struct weir_source *source, const void *context) {
  (void)context;
  return weir_is_observed(source->record->epoch);
}

void weir_check_observed_sources(void) {
  drop_sources(is_observed, NULL, true);
}

void weir_forget_sources(struct weir_span span) {
  drop_sources(lies_in, &span, false);
}
