/* The order that the program asked for, and the races that it leaves.
 *
 * One command precedes another if wait lists and queues lead from it to the other, which its vector
 * clock tells, or if the host learnt of its end before it let the other go. The host's threads
 * count as one, since the driver cannot see how they synchronise. Neither depends on when commands
 * run.
 *
 * A command is compared when it ends with those that have ended, so each pair meets once. A record
 * is kept until every command that is still to end follows it. */
#include "audit/record.h"

#include "findings/log.h"
#include "locks.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  /* With more records than this, a repeated command stands for its recent repeats. */
  MANY_RECORDS = 1024,
  RECENT_RECORDS = 64,
};

struct list {
  struct weir_record *oldest, *newest;
};

struct chain {
  uint64_t newest, observed; /* the ticks of two of its commands */
  struct list ended;
};

static uint64_t now;
static struct chain *chains;
static size_t chain_count, kept_count;
static struct list unfinished;
/* Those that are to be released once the lock is free. */
static struct list retired;

static void append(struct list *list, struct weir_record *record) {
  record->older = list->newest;
  record->newer = NULL;
  *(list->newest ? &list->newest->newer : &list->oldest) = record;
  list->newest = record;
}

static void take_out(struct list *list, struct weir_record *record) {
  *(record->older ? &record->older->newer : &list->oldest) = record->newer;
  *(record->newer ? &record->newer->older : &list->newest) = record->older;
}

static void retire(struct weir_record *record) {
  take_out(&chains[record->epoch.chain].ended, record);
  kept_count--;
  append(&retired, record);
}

static void unlock_and_release(void) {
  struct weir_record *record = retired.oldest;
  retired = (struct list){0};
  weir_unlock(WEIR_LOCK_AUDIT);
  for (struct weir_record *next; record; record = next) {
    next = record->newer;
    weir_strip_record(record);
    weir_record_release(record);
  }
}

bool weir_is_observed(struct weir_epoch epoch) {
  return epoch.chain >= chain_count || epoch.tick <= chains[epoch.chain].observed;
}

bool weir_precedes(const struct weir_record *earlier, const struct weir_record *later) {
  return (earlier->observed && earlier->observed < later->released) ||
         weir_clock_covers(&later->clock, earlier->epoch);
}

bool weir_is_past(const struct weir_record *record) {
  return record->observed &&
         (!unfinished.oldest || record->observed < unfinished.oldest->epoch.tick);
}

const struct weir_record *weir_oldest_unfinished(void) {
  return unfinished.oldest;
}

static void retire_the_past(void) {
  for (size_t i = 0; i < chain_count; i++)
    while (chains[i].ended.oldest && weir_is_past(chains[i].ended.oldest))
      retire(chains[i].ended.oldest);
  while (chain_count && !chains[chain_count - 1].ended.oldest &&
         chains[chain_count - 1].observed == chains[chain_count - 1].newest)
    chain_count--;
  weir_retire_mappings();
}

static void join(const struct weir_record *record, struct weir_clock *clock,
                 const struct weir_clock *other) {
  if (!weir_join_clock(clock, other, weir_is_observed))
    weir_give_up_audit(record);
}

void weir_record_wait_for(struct weir_record *record, const struct weir_record *earlier) {
  weir_lock(WEIR_LOCK_AUDIT);
  join(record, &record->clock, &earlier->clock);
  weir_unlock(WEIR_LOCK_AUDIT);
}

/* One whose newest command precedes the record, or else a new one. False if there is no memory. */
static bool choose_chain(const struct weir_record *record, size_t *chain) {
  for (size_t i = 0; i < record->clock.count; i++) {
    *chain = record->clock.epochs[i].chain;
    if (*chain < chain_count && chains[*chain].newest == record->clock.epochs[i].tick)
      return true;
  }
  for (*chain = 0; *chain < chain_count; ++*chain)
    if (chains[*chain].observed == chains[*chain].newest)
      return true;
  struct chain *grown = reallocarray(chains, chain_count + 1, sizeof *chains);
  if (!grown)
    return false;
  chains = grown;
  /* Old clocks may still name an earlier chain of this index. */
  chains[chain_count++] = (struct chain){.newest = now, .observed = now};
  return true;
}

static void enter_chain(struct weir_record *record, struct weir_placement placement) {
  record->epoch.tick = record->released = ++now;
  chains[record->epoch.chain].newest = now;
  join(record, &record->clock, &(struct weir_clock){&record->epoch, 1});
  join(record, &placement.clocks->all, &record->clock);
  if (placement.is_barrier)
    join(record, &placement.clocks->barriers, &record->clock);
  weir_place_source(record);
  weir_place_mapping(record);
  append(&unfinished, weir_record_retain(record));
  if (record->kernel) {
    record->is_counted = true;
    weir_counters()->launches++;
    weir_counters()->unfinished_launches++;
  }
}

void weir_record_place(struct weir_record *record, struct weir_placement placement) {
  weir_lock(WEIR_LOCK_AUDIT);
  record->queue = placement.queue;
  join(record, &record->clock,
       placement.follows_all ? &placement.clocks->all : &placement.clocks->barriers);
  if (choose_chain(record, &record->epoch.chain))
    enter_chain(record, placement);
  else
    weir_give_up_audit(record);
  weir_unlock(WEIR_LOCK_AUDIT);
}

void weir_visit_concurrent(const struct weir_record *record,
                           void (*visit)(const struct weir_record *other, const void *context),
                           const void *context) {
  for (size_t i = 0; i < chain_count; i++)
    for (const struct weir_record *other = chains[i].ended.newest;
         other && !weir_precedes(other, record); other = other->older)
      visit(other, context);
}

/* Reports the first conflict, whichever of the two has ended first. */
static void compare(const struct weir_record *other, const void *context) {
  const struct weir_record *record = context;
  const struct weir_record *later = record->epoch.tick > other->epoch.tick ? record : other;
  const struct weir_record *earlier = later == record ? other : record;
  struct weir_span common;
  for (size_t i = 0; i < later->region_count; i++) {
    for (size_t j = 0; j < earlier->region_count; j++) {
      if (weir_regions_conflict(&later->regions[i], &earlier->regions[j], &common)) {
        weir_report_race((struct weir_party){later, &later->regions[i]},
                         (struct weir_party){earlier, &earlier->regions[j]}, common);
        return;
      }
    }
  }
}

static bool is_needed(const struct weir_record *record) {
  return record->region_count || record->is_map || record->is_unmap;
}

/* Retires an ended record with its last region. */
static void drop_regions(struct weir_record *record,
                         bool (*goes)(const struct weir_region *region, const void *context),
                         const void *context) {
  size_t count = 0;
  for (size_t i = 0; i < record->region_count; i++) {
    if (goes(&record->regions[i], context))
      free(record->regions[i].bits);
    else
      record->regions[count++] = record->regions[i];
  }
  record->region_count = count;
  if (!is_needed(record))
    retire(record);
}

static bool is_repeated_by(const struct weir_region *region, const void *context) {
  const struct weir_record *record = context;
  for (size_t i = 0; i < record->region_count; i++)
    if (weir_regions_are_equal(region, &record->regions[i]))
      return true;
  return false;
}

/* What is still to end and races with an earlier repeat races with this one too. */
static void drop_repeats(const struct weir_record *record) {
  struct weir_record *other = record->older;
  for (int left = RECENT_RECORDS; other && left; left--) {
    struct weir_record *next = other->older;
    if (other->kernel == record->kernel &&
        memcmp(&other->callers, &record->callers, sizeof other->callers) == 0)
      drop_regions(other, is_repeated_by, record);
    other = next;
  }
}

static void uncount(struct weir_record *record) {
  if (record->is_counted && record->process == getpid())
    weir_counters()->unfinished_launches--;
  record->is_counted = false;
}

void weir_record_end(struct weir_record *record, bool has_run) {
  weir_lock(WEIR_LOCK_AUDIT);
  if (!record->epoch.tick) {
    record->released = ++now;
    weir_unlock(WEIR_LOCK_AUDIT);
    return;
  }
  while (!has_run && record->region_count)
    free(record->regions[--record->region_count].bits);
  if (record->region_count)
    weir_visit_concurrent(record, compare, record);
  record->has_ended = true;
  weir_check_mappings(record, has_run);
  uncount(record);
  bool was_oldest = record == unfinished.oldest;
  take_out(&unfinished, record);
  append(&chains[record->epoch.chain].ended, record);
  if (++kept_count > MANY_RECORDS)
    drop_repeats(record);
  if (!is_needed(record))
    retire(record);
  if (was_oldest)
    retire_the_past();
  unlock_and_release();
}

void weir_record_pass_on(const struct weir_record *record, struct weir_record *follower) {
  weir_lock(WEIR_LOCK_AUDIT);
  if (record->released > follower->released)
    follower->released = record->released;
  weir_unlock(WEIR_LOCK_AUDIT);
}

static void observe_chain(struct chain *chain, uint64_t tick) {
  for (struct weir_record *record = chain->ended.newest; record && !record->observed;
       record = record->older)
    if (record->epoch.tick <= tick)
      record->observed = now;
  chain->observed = tick;
}

void weir_record_observe(struct weir_record *record) {
  weir_lock(WEIR_LOCK_AUDIT);
  if (record->epoch.tick && !weir_is_observed(record->epoch)) {
    now++;
    for (size_t i = 0; i < record->clock.count; i++)
      if (!weir_is_observed(record->clock.epochs[i]))
        observe_chain(&chains[record->clock.epochs[i].chain], record->clock.epochs[i].tick);
    weir_check_observed_sources();
    retire_the_past();
  }
  unlock_and_release();
}

static bool lies_in(const struct weir_region *region, const void *span) {
  return weir_spans_overlap(region->hull, *(const struct weir_span *)span);
}

void weir_audit_forget(const void *start, size_t bytes) {
  if (!weir_settings()->checks || !bytes)
    return;
  struct weir_span span = {(uintptr_t)start, (uintptr_t)start + bytes};
  weir_lock(WEIR_LOCK_AUDIT);
  for (size_t i = 0; i < chain_count; i++) {
    for (struct weir_record *record = chains[i].ended.oldest, *next; record; record = next) {
      next = record->newer;
      drop_regions(record, lies_in, &span);
    }
  }
  weir_forget_mapped(span);
  weir_forget_sources(span);
  unlock_and_release();
}

__attribute__((destructor)) static void report_unfinished(void) {
  weir_lock(WEIR_LOCK_AUDIT);
  for (struct weir_record *record = unfinished.oldest; record; record = record->newer) {
    if (record->is_counted && record->process == getpid())
      weir_record_unchecked(record, "the program ended first");
    uncount(record);
  }
  weir_unlock(WEIR_LOCK_AUDIT);
}
