/* The shadow memory that finds races.
 *
 * A cell remembers its last plain write and two other accesses. Two are enough: whoever comes next
 * is not both of their work-items. A cell covers as many bytes as every access to its buffer so far
 * has been aligned to, and is split when a narrower one comes. */
#include "check/inspection.h"

#include <stdlib.h>

enum {
  WIDEST_SHIFT = 4,
  OTHERS = 2,
  SAME_WRITES = 1 << 16,
};

/* Without bit-fields: filling those piece by piece took most of the checker's time. */
struct record {
  uint32_t tick; /* 0 for none */
  uint32_t bits; /* the work-item, then the site, then the two flags */
};

enum {
  ITEM_BITS = 12,
  /* The work-item has written more than one value here since the last barrier. */
  HAS_VARIED = 1 << (ITEM_BITS + WEIR_SITE_BITS),
};

/* In a cell's `write`: the present value comes from a release, or from updates after one. */
#define IS_RELEASED (UINT32_C(1) << 31)

static uint32_t item_of(struct record record) {
  return record.bits & ((1U << ITEM_BITS) - 1);
}

static uint32_t site_of(struct record record) {
  return record.bits >> ITEM_BITS & ((1U << WEIR_SITE_BITS) - 1);
}

_Static_assert(WEIR_MAX_GROUP_SIZE <= 1 << ITEM_BITS, "a record holds any work-item");

struct weir_cell {
  struct record write;
  /* Reads, atomic operations, and earlier writes of the same value. */
  struct record others[OTHERS];
};

/* One access on its way through its cells. */
struct visit {
  struct weir_inspection *inspection;
  const struct weir_touch *touch;
  const struct weir_shadow *shadow;
  enum weir_fence fence;
  const struct weir_sub_group_state *sub_group; /* this work-item's */
  struct record own;
  bool releases;
  bool changes; /* the present cell's contents */
  bool has_raced;
  struct weir_fault_seen *race;
};

static const struct weir_group_history *group_at(const struct weir_inspection *inspection,
                                                 uint32_t tick) {
  uint64_t low = 0;
  for (uint64_t high = inspection->history_count; high - low > 1;) {
    uint64_t middle = low + (high - low) / 2;
    *(inspection->history[middle].started <= tick ? &low : &high) = middle;
  }
  return &inspection->history[low];
}

static bool share_sub_group(const struct visit *visit, struct record record) {
  const struct weir_inspection *inspection = visit->inspection;
  return record.tick >= inspection->group.started &&
         (item_of(record) ^ visit->touch->item) < inspection->sub_group_size;
}

/* Whether this work-item did it, with no barrier since. */
static bool is_own_and_recent(const struct visit *visit, struct record record) {
  const struct weir_inspection *inspection = visit->inspection;
  return item_of(record) == visit->touch->item &&
         record.tick >= inspection->group.fenced[visit->fence] &&
         record.tick >= visit->sub_group->fenced[visit->fence];
}

static uint32_t flags_of(const struct visit *visit, struct record record) {
  return visit->inspection->sites[site_of(record)].flags;
}

/* For a record of this group. Of volatile accesses, only the loads are known as such. */
static bool is_in_step(const struct visit *visit, struct record record) {
  return (item_of(record) ^ visit->touch->item) < visit->inspection->warp &&
         (visit->fence == WEIR_LOCAL_FENCE ||
          (visit->touch->flags | flags_of(visit, record)) & WEIR_SITE_POLLS);
}

/* For a record of this group. Any work-item may do any part of an async copy. */
static bool is_ordered_for_item(const struct visit *visit, struct record record) {
  if (visit->touch->flags & WEIR_SITE_ASYNC && !(flags_of(visit, record) & WEIR_SITE_ASYNC))
    return false;
  return item_of(record) == visit->touch->item || is_in_step(visit, record) ||
         (share_sub_group(visit, record) && record.tick < visit->sub_group->fenced[visit->fence]);
}

static bool is_unordered(const struct visit *visit, struct record record) {
  const struct weir_inspection *inspection = visit->inspection;
  const struct weir_group_state *group = &inspection->group;
  if (record.tick < group->started) {
    if (!record.tick || visit->fence == WEIR_LOCAL_FENCE)
      return false;
  } else if (record.tick < group->fenced[visit->fence] || is_ordered_for_item(visit, record)) {
    return false;
  }
  bool is_acquired = record.tick < group->acquired || record.tick < visit->sub_group->acquired ||
                     record.tick < inspection->items[visit->touch->item].acquired;
  return !is_acquired || record.tick >= group_at(inspection, record.tick)->released;
}

static bool is_plain_write(uint32_t flags) {
  return (flags & (WEIR_SITE_WRITES | WEIR_SITE_ATOMIC)) == WEIR_SITE_WRITES;
}

/* Returns whether the record is unordered with this access and yet does not race with it. */
static bool compare_with(struct visit *visit, struct record record, uint64_t address) {
  if (!is_unordered(visit, record))
    return false;
  uint32_t own = visit->touch->flags;
  uint32_t theirs = flags_of(visit, record);
  if (!((own | theirs) & WEIR_SITE_WRITES) || own & theirs & WEIR_SITE_ATOMIC)
    return true;
  bool is_same = is_plain_write(own) && is_plain_write(theirs) && !visit->changes &&
                 !(record.bits & HAS_VARIED);
  if (is_same && !(visit->inspection->checks & WEIR_CHECK_SAME_VALUE))
    return true;
  if (!visit->has_raced) {
    visit->race->fault = is_same ? WEIR_FAULT_SAME_VALUE : WEIR_FAULT_RACE;
    visit->race->other = (struct weir_actor){site_of(record), item_of(record),
                                             group_at(visit->inspection, record.tick)->number};
    visit->race->offset = (int64_t)address;
    visit->has_raced = true;
  }
  return false;
}

/* Whether everything that can still race with `old` also conflicts with `record`. */
static bool stands_for(const struct visit *visit, struct record record, struct record old) {
  if (!old.tick || (visit->fence == WEIR_LOCAL_FENCE &&
                    old.tick < visit->inspection->group.fenced[WEIR_LOCAL_FENCE]))
    return true;
  uint32_t flags = flags_of(visit, record);
  uint32_t old_flags = flags_of(visit, old);
  return !(flags & ~old_flags & WEIR_SITE_ATOMIC) && !(old_flags & ~flags & WEIR_SITE_WRITES);
}

/* A record that is ordered before this access can go, best of all one that this stands for. */
static void remember(const struct visit *visit, struct weir_cell *cell, struct record record) {
  struct record *ordered = NULL;
  for (struct record *old = cell->others; old < cell->others + OTHERS; old++) {
    if (is_unordered(visit, *old))
      continue;
    ordered = old;
    if (stands_for(visit, record, *old))
      break;
  }
  if (ordered) {
    *ordered = record;
    return;
  }
  /* Keep two that a sub-group's barrier does not order both. */
  if ((item_of(record) ^ item_of(cell->others[0])) >= visit->inspection->sub_group_size &&
      cell->others[1].tick >= visit->inspection->group.started)
    cell->others[1] = record;
}

/* A whole group may write one value to a cell, which has room for only three of the writes. */
struct weir_same_write {
  uint64_t address;
  struct record record;
};

static struct weir_same_write *same_write_of(const struct visit *visit, uint64_t address,
                                             uint32_t item) {
  const struct weir_inspection *inspection = visit->inspection;
  uint64_t cell = (address - visit->shadow->start) >> visit->shadow->shift;
  return &inspection->same_writes[(cell * inspection->group.size + item) % SAME_WRITES];
}

static void keep_same_write(const struct visit *visit, uint64_t address, struct record record) {
  struct weir_inspection *inspection = visit->inspection;
  if (!inspection->same_writes)
    inspection->same_writes = calloc(SAME_WRITES, sizeof *inspection->same_writes);
  inspection->is_out_of_memory |= !inspection->same_writes;
  if (inspection->same_writes)
    *same_write_of(visit, address, item_of(record)) = (struct weir_same_write){address, record};
}

/* Whatever races with a read of one's own write races with the write, or has the same value. */
static bool reads_own_write(const struct visit *visit, const struct weir_cell *cell,
                            uint64_t address) {
  const struct record records[] = {cell->write, cell->others[0], cell->others[1]};
  for (unsigned i = 0; i < 1 + OTHERS; i++)
    if (is_own_and_recent(visit, records[i]) && is_plain_write(flags_of(visit, records[i])))
      return true;
  if (!visit->inspection->same_writes)
    return false;
  const struct weir_same_write *same = same_write_of(visit, address, visit->touch->item);
  return same->address == address && is_own_and_recent(visit, same->record);
}

static void acquire(struct weir_inspection *inspection, uint32_t item) {
  inspection->items[item].acquired = inspection->tick;
  inspection->sub_groups[item / inspection->sub_group_size].acquiring = inspection->tick;
  inspection->group.acquiring = inspection->tick;
}

static void visit_cell(struct visit *visit, struct weir_cell *cell, uint64_t address) {
  uint32_t flags = visit->touch->flags;
  bool carries_release =
      flags & WEIR_SITE_ATOMIC && flags & WEIR_SITE_READS && cell->write.bits & IS_RELEASED;
  if (carries_release)
    acquire(visit->inspection, visit->touch->item);
  if (!(flags & (WEIR_SITE_WRITES | WEIR_SITE_ASYNC)) && reads_own_write(visit, cell, address))
    return;
  struct record before = cell->write;
  bool coexists = compare_with(visit, before, address);
  for (unsigned i = 0; i < OTHERS; i++)
    compare_with(visit, cell->others[i], address);
  if (!is_plain_write(flags)) {
    if (flags & WEIR_SITE_WRITES)
      cell->write.bits = (cell->write.bits & ~IS_RELEASED) |
                         (visit->releases || carries_release ? IS_RELEASED : 0);
    remember(visit, cell, visit->own);
    return;
  }
  if (coexists) {
    remember(visit, cell, before);
    keep_same_write(visit, address, before);
  }
  cell->write = visit->own;
  if (is_own_and_recent(visit, before) && (visit->changes || before.bits & HAS_VARIED))
    cell->write.bits |= HAS_VARIED;
}

static bool fit_cells(struct weir_shadow *shadow, unsigned shift) {
  if (shadow->cells && shift >= shadow->shift)
    return true;
  uint64_t count = (shadow->bytes >> shift) + 1;
  struct weir_cell *cells = calloc(count, sizeof *cells);
  if (!cells)
    return false;
  /* Cells that were never used stay untouched, and so take no memory. */
  for (uint64_t i = 0; shadow->cells && i < count; i++) {
    const struct weir_cell *old = &shadow->cells[i >> (shadow->shift - shift)];
    if (old->write.tick || old->others[0].tick)
      cells[i] = *old;
  }
  free(shadow->cells);
  shadow->cells = cells;
  shadow->shift = shift;
  return true;
}

static bool changes_contents(const struct weir_touch *touch, uint64_t done, uint64_t bytes) {
  const char *old = (const char *)touch->address + done;
  if (!touch->contents)
    return true;
  if (!(touch->flags & WEIR_SITE_FILLS))
    return memcmp(old, touch->contents + done, bytes) != 0;
  return old[0] != *touch->contents || memcmp(old, old + 1, bytes - 1) != 0;
}

/* An atomic write releases if its order says so, or if a fence came before it. */
static bool release(struct weir_inspection *inspection, const struct weir_touch *touch) {
  if (!(touch->flags & WEIR_SITE_ATOMIC) || !(touch->flags & WEIR_SITE_WRITES) ||
      !(touch->flags & WEIR_SITE_RELEASES || inspection->items[touch->item].has_fenced))
    return false;
  inspection->history[inspection->history_count - 1].released = ++inspection->tick;
  return true;
}

/* With no record of what was released there, every atomic read is taken to acquire. */
void weir_follow_unchecked(struct weir_inspection *inspection, const struct weir_touch *touch) {
  release(inspection, touch);
  if (touch->flags & WEIR_SITE_ATOMIC && touch->flags & WEIR_SITE_READS)
    acquire(inspection, touch->item);
}

/* The usual case, in which visit_cell would find nothing to compare with: a plain access to a cell
 * that is new, or that only its work-item has read, or whose records a local barrier has outdated.
 */
static inline bool claims_cell(const struct weir_inspection *inspection,
                               const struct weir_shadow *shadow, const struct weir_touch *touch) {
  struct weir_cell *cell = &shadow->cells[(touch->address - shadow->start) >> shadow->shift];
  uint32_t oldest =
      shadow->fence == WEIR_LOCAL_FENCE ? inspection->group.fenced[WEIR_LOCAL_FENCE] : 1;
  if (touch->flags & (WEIR_SITE_ATOMIC | WEIR_SITE_ASYNC) ||
      touch->bytes != UINT64_C(1) << shadow->shift || cell->write.tick >= oldest ||
      cell->others[1].tick >= oldest)
    return false;
  bool writes = touch->flags & WEIR_SITE_WRITES;
  struct record read = cell->others[0];
  if (read.tick >= oldest &&
      !(writes && read.tick >= inspection->group.started && item_of(read) == touch->item))
    return false;
  *(writes ? &cell->write : &cell->others[0]) =
      (struct record){inspection->tick, touch->item | touch->site << ITEM_BITS};
  return true;
}

bool weir_find_race(struct weir_inspection *inspection, struct weir_shadow *shadow,
                    const struct weir_touch *touch, struct weir_fault_seen *race) {
  uint64_t offset = touch->address - shadow->start;
  if (inspection->is_out_of_memory ||
      !fit_cells(shadow, (unsigned)__builtin_ctzll(offset | touch->bytes | 1U << WIDEST_SHIFT))) {
    inspection->is_out_of_memory = true;
    return false;
  }
  if (claims_cell(inspection, shadow, touch))
    return false;
  bool releases = release(inspection, touch);
  struct visit visit = {.inspection = inspection,
                        .touch = touch,
                        .shadow = shadow,
                        .fence = shadow->fence,
                        .sub_group =
                            &inspection->sub_groups[touch->item / inspection->sub_group_size],
                        .own = {inspection->tick, touch->item | touch->site << ITEM_BITS},
                        .releases = releases,
                        .race = race};
  uint64_t cell_bytes = UINT64_C(1) << shadow->shift;
  for (uint64_t done = 0; done < touch->bytes; done += cell_bytes) {
    visit.changes = touch->flags & WEIR_SITE_WRITES && changes_contents(touch, done, cell_bytes);
    visit_cell(&visit, &shadow->cells[(offset + done) >> shadow->shift], touch->address + done);
  }
  return visit.has_raced;
}
