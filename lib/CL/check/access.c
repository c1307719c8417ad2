/* Checks one access: finds its object, holds it to that object's bounds, and passes the bytes that
 * it means on to the checks for races and for unwritten local memory. */
#include "check/footprint.h"
#include "check/inspection.h"

#include <sys/mman.h>
#include <unistd.h>

/* The program's data, when a pointer to one of its variables has lost its origin. */
#define PROGRAM_DATA (WEIR_UNKNOWN_OBJECT - 1)

/* An object where it lies. `base` is what index 0 means. */
struct target {
  uint32_t object;
  uint64_t start, bytes, base;
  struct weir_shadow *shadow; /* NULL for memory that no two work-items write */
};

static inline struct target argument_target(const struct weir_inspection *inspection,
                                            uint32_t index) {
  const struct weir_extent *extent = &inspection->watch->extents[index];
  struct weir_shadow *shadow = inspection->shadow_of[WEIR_ARGUMENT_SHADOWS + index];
  uint64_t origin = shadow == &inspection->shadows[WEIR_LOCAL_SHADOW] ? shadow->start : 0;
  return (struct target){index, origin + extent->start, extent->bytes, origin + extent->pointer,
                         shadow};
}

static struct target variable_target(const struct weir_inspection *inspection, uint32_t index,
                                     uint64_t base) {
  const struct weir_checked_object *object = &inspection->objects[index];
  struct target target = {index, base, object->bytes, base, NULL};
  if (object->space == WEIR_OBJECT_LOCAL)
    target.shadow = &inspection->shadows[WEIR_LOCAL_SHADOW];
  else if (object->space == WEIR_OBJECT_GLOBAL)
    target.shadow = &inspection->shadows[WEIR_PROGRAM_SHADOW];
  return target;
}

static bool holds(const struct target *target, uint64_t address, uint64_t bytes) {
  return address - target->start <= target->bytes &&
         bytes <= target->bytes - (address - target->start);
}

/* A pointer may stand at the end of one object and the start of the next, so of the objects that it
 * points into, one that holds the access is best. Failing those, any that holds it will do. */
struct search {
  const struct weir_touch *touch;
  uint64_t pointer;
  struct target best;
  unsigned merit;
};

static void consider(struct search *search, struct target target) {
  unsigned merit = 2 * holds(&target, search->pointer, 0) +
                   holds(&target, search->touch->address, search->touch->bytes);
  if (target.bytes && merit > search->merit) {
    search->best = target;
    search->merit = merit;
  }
}

static struct target find_target(const struct weir_inspection *inspection,
                                 const struct weir_touch *touch, uint64_t pointer) {
  struct search search = {touch, pointer, {.object = WEIR_UNKNOWN_OBJECT}, 0};
  struct weir_shadow *data = &inspection->shadows[WEIR_PROGRAM_SHADOW];
  for (uint32_t i = 0; i < inspection->watch->kernel->argument_count; i++)
    consider(&search, argument_target(inspection, i));
  for (uint32_t i = 0; i < inspection->announced_count; i++) {
    uint32_t object = inspection->announced[i];
    consider(&search,
             variable_target(inspection, object, inspection->addresses[object][touch->item]));
  }
  consider(&search, (struct target){PROGRAM_DATA, data->start, data->bytes, data->start, data});
  return search.best;
}

static struct weir_fault_seen fault_at(const struct weir_inspection *inspection,
                                       enum weir_fault fault, const struct target *target,
                                       const struct weir_touch *touch) {
  return (struct weir_fault_seen){.fault = fault,
                                  .actor = {touch->site, touch->item, inspection->group.number},
                                  .object = target->object,
                                  .offset = (int64_t)(touch->address - target->base),
                                  .bytes = touch->bytes,
                                  .extent = target->start + target->bytes - target->base};
}

/* A struct may be copied with holes, as long as some of it has been written. */
static bool reads_unwritten(struct weir_inspection *inspection, const struct weir_touch *touch) {
  bool *is_initialised =
      inspection->is_initialised + (touch->address - inspection->shadows[WEIR_LOCAL_SHADOW].start);
  bool is_unwritten = false;
  if (touch->flags & WEIR_SITE_READS && !(touch->flags & WEIR_SITE_DISCARDS))
    is_unwritten = touch->flags & WEIR_SITE_COPIES
                       ? !memchr(is_initialised, true, touch->bytes)
                       : memchr(is_initialised, false, touch->bytes) != NULL;
  if (touch->flags & WEIR_SITE_WRITES)
    memset(is_initialised, true, touch->bytes);
  return is_unwritten;
}

static void inspect(struct weir_inspection *inspection, const struct target *target,
                    const struct weir_touch *touch) {
  if (inspection->checks & WEIR_CHECK_UNINIT && target->shadow->fence == WEIR_LOCAL_FENCE &&
      reads_unwritten(inspection, touch))
    weir_note_fault(inspection, fault_at(inspection, WEIR_FAULT_UNINIT, target, touch));
  struct weir_fault_seen found;
  if (inspection->checks & WEIR_CHECK_RACE && target->shadow->is_written &&
      weir_find_race(inspection, target->shadow, touch, &found)) {
    struct weir_fault_seen race = fault_at(inspection, found.fault, target, touch);
    race.other = found.other;
    race.offset = found.offset - (int64_t)target->base;
    weir_note_fault(inspection, race);
  }
}

static void inspect_components(struct weir_inspection *inspection, const struct target *target,
                               struct weir_touch touch) {
  const struct weir_site *site = &inspection->sites[touch.site];
  touch.bytes = site->component_bytes;
  for (unsigned left = site->components; left; left >>= 1) {
    if (left & 1)
      inspect(inspection, target, &touch);
    touch.address += touch.bytes;
    if (touch.contents)
      touch.contents += touch.bytes;
  }
}

/* With system SVM a kernel may follow a pointer to any memory that the application has. */
static bool is_application_memory(struct weir_inspection *inspection,
                                  const struct weir_touch *touch) {
  uint64_t end = touch->address + touch->bytes;
  if (touch->address >= inspection->mapped_start && touch->address < end &&
      end <= inspection->mapped_end)
    return true;
  uint64_t page = (uint64_t)getpagesize();
  uint64_t start = touch->address & -page;
  if (start && inspection->watch->shares_memory)
    return true;
  /* This does nothing, but fails on a page that is not mapped. */
  if (end < start || msync((void *)start, end - start, MS_ASYNC) != 0)
    return false;
  inspection->mapped_start = start;
  inspection->mapped_end = (end + page - 1) & -page;
  return true;
}

static uint64_t let_pass(struct weir_inspection *inspection, const struct weir_touch *touch) {
  weir_follow_unchecked(inspection, touch);
  return touch->address;
}

uint64_t weir_on_access(void *context, uint32_t site, uint32_t item, uint64_t address,
                        uint64_t bytes, uint32_t object, uint64_t base, uint64_t contents) {
  struct weir_inspection *inspection = context;
  struct weir_touch touch = {site,    item,  inspection->sites[site].flags,
                             address, bytes, (const char *)contents};
  struct target target;
  if (object == WEIR_UNKNOWN_OBJECT)
    target = find_target(inspection, &touch, base);
  else if (object >= inspection->watch->kernel->argument_count || inspection->objects[object].bytes)
    target = variable_target(inspection, object, base);
  else if (inspection->watch->extents[object].is_unchecked)
    return let_pass(inspection, &touch);
  else
    target = argument_target(inspection, object);

  if (!holds(&target, address, bytes)) {
    if (!bytes || !(inspection->checks & WEIR_CHECK_BOUNDS) ||
        (target.object == WEIR_UNKNOWN_OBJECT && is_application_memory(inspection, &touch)))
      return let_pass(inspection, &touch);
    weir_note_fault(inspection, fault_at(inspection, WEIR_FAULT_BOUNDS, &target, &touch));
    return (uintptr_t)memset(inspection->spare, 0, sizeof inspection->spare);
  }
  if (target.shadow && target.shadow->fence != WEIR_LOCAL_FENCE)
    weir_note_touch(inspection, target.object, &touch);
  if (!target.shadow || !bytes || inspection->group.has_split)
    return address;
  if (inspection->sites[site].component_bytes)
    inspect_components(inspection, &target, touch);
  else
    inspect(inspection, &target, &touch);
  return address;
}
