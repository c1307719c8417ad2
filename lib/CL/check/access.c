/* Checks one access: finds its object, holds it to that object's bounds, and passes the bytes that
 * it means on to the checks for races and for undefined values. */
#include "check/access.h"

#include "queue/serial.h"

#include <sys/mman.h>
#include <unistd.h>

static inline struct weir_referent argument_target(const struct weir_inspection *inspection,
                                                   uint32_t index) {
  const struct weir_extent *extent = &inspection->watch->extents[index];
  struct weir_shadow *shadow = inspection->shadow_of[WEIR_ARGUMENT_SHADOWS + index];
  uint64_t origin = shadow == &inspection->shadows[WEIR_LOCAL_SHADOW] ? shadow->start : 0;
  return (struct weir_referent){index, origin + extent->start, extent->bytes,
                                origin + extent->pointer, shadow};
}

static struct weir_referent variable_target(const struct weir_inspection *inspection,
                                            uint32_t index, uint64_t base) {
  const struct weir_checked_object *object = &inspection->objects[index];
  struct weir_referent target = {index, base, object->bytes, base, NULL};
  if (object->space == WEIR_OBJECT_LOCAL)
    target.shadow = &inspection->shadows[WEIR_LOCAL_SHADOW];
  else if (object->space == WEIR_OBJECT_GLOBAL)
    target.shadow = &inspection->shadows[WEIR_PROGRAM_SHADOW];
  return target;
}

static bool holds(const struct weir_referent *target, uint64_t address, uint64_t bytes) {
  return address - target->start <= target->bytes &&
         bytes <= target->bytes - (address - target->start);
}

/* A pointer may stand at the end of one object and the start of the next, so of the objects that it
 * points into, one that holds the access is best. Failing those, any that holds it will do. */
struct search {
  const struct weir_touch *touch;
  uint64_t pointer;
  struct weir_referent best;
  unsigned merit;
};

enum {
  BEST_MERIT = 3
};

static void consider(struct search *search, struct weir_referent target) {
  unsigned merit = 2 * holds(&target, search->pointer, 0) +
                   holds(&target, search->touch->address, search->touch->bytes);
  if (target.bytes && merit > search->merit) {
    search->best = target;
    search->merit = merit;
  }
}

/* Returns whether the search may end. */
static bool consider_indirect(struct search *search, const struct weir_inspection *inspection,
                              uint32_t index) {
  struct weir_shadow *shadow = &inspection->indirect[index];
  consider(search, (struct weir_referent){WEIR_FIRST_INDIRECT + index, shadow->start, shadow->bytes,
                                          shadow->start, shadow});
  return search->merit == BEST_MERIT;
}

static void search_allocations(struct search *search, struct weir_inspection *inspection) {
  for (uint32_t i = 0; i < inspection->indirect_count; i++)
    if (consider_indirect(search, inspection, i))
      return;
  const uint64_t addresses[] = {search->pointer, search->touch->address};
  for (unsigned i = 0; i < 2; i++)
    if (weir_add_indirect(inspection, addresses[i]) &&
        consider_indirect(search, inspection, inspection->indirect_count - 1))
      return;
}

static struct weir_referent find_target(struct weir_inspection *inspection,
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
  consider(&search,
           (struct weir_referent){WEIR_PROGRAM_DATA, data->start, data->bytes, data->start, data});
  if (search.merit < BEST_MERIT)
    search_allocations(&search, inspection);
  return search.best;
}

static struct weir_fault_seen fault_at(const struct weir_inspection *inspection,
                                       enum weir_fault fault, const struct weir_referent *target,
                                       const struct weir_touch *touch) {
  return (struct weir_fault_seen){.fault = fault,
                                  .actor = {touch->site, touch->item, inspection->group.number},
                                  .object = target->object,
                                  .offset = (int64_t)(touch->address - target->base),
                                  .bytes = touch->bytes,
                                  .extent = target->start + target->bytes - target->base};
}

bool weir_races(struct weir_inspection *inspection, const struct weir_referent *target,
                const struct weir_touch *touch) {
  if (!(inspection->checks & WEIR_CHECK_RACE) || inspection->group.has_split)
    return false;
  struct weir_fault_seen found;
  if (inspection->group.copy_count && weir_disturbs_copy(inspection, touch, &found))
    found.offset = (int64_t)touch->address;
  else if (!target->shadow->is_written ||
           !weir_find_race(inspection, target->shadow, touch, &found))
    return false;
  struct weir_fault_seen race = fault_at(inspection, found.fault, target, touch);
  race.other = found.other;
  race.offset = found.offset - (int64_t)target->base;
  weir_note_fault(inspection, race);
  return true;
}

static bool components_race(struct weir_inspection *inspection, const struct weir_referent *target,
                            struct weir_touch touch) {
  const struct weir_site *site = &inspection->sites[touch.site];
  bool has_raced = false;
  touch.bytes = site->component_bytes;
  for (unsigned left = site->components; left; left >>= 1) {
    if (left & 1)
      has_raced |= weir_races(inspection, target, &touch);
    touch.address += touch.bytes;
    if (touch.contents)
      touch.contents += touch.bytes;
  }
  return has_raced;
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

static bool has_undefined_address(const struct weir_touch *touch,
                                  const struct weir_transit *transit) {
  return touch->flags & WEIR_SITE_DOUBTS_ADDRESS && transit->address_origin != WEIR_DEFINED;
}

/* Alignment counts from the object's start, which the application or Weir may have put anywhere. */
static bool is_misaligned(const struct weir_site *site, const struct weir_referent *target,
                          uint64_t address) {
  return site->alignment && (address - target->start) & (site->alignment - 1) &&
         target->object != WEIR_PROGRAM_DATA;
}

static bool is_forbidden(const struct weir_inspection *inspection, const struct weir_site *site,
                         const struct weir_referent *target) {
  return target->object < inspection->watch->kernel->argument_count &&
         site->flags & inspection->watch->extents[target->object].forbidden &&
         (site->components || !site->component_bytes);
}

/* For an access that lies in its object. */
static bool breaks_rule(struct weir_inspection *inspection, const struct weir_referent *target,
                        const struct weir_touch *touch, const struct weir_transit *transit) {
  const struct weir_site *site = &inspection->sites[touch->site];
  bool checks_access = inspection->checks & WEIR_CHECK_ACCESS;
  enum weir_fault fault;
  if (touch->flags & WEIR_SITE_INDEXES && transit->inner.length)
    fault = WEIR_FAULT_INNER_BOUNDS;
  else if (checks_access && is_misaligned(site, target, touch->address))
    fault = WEIR_FAULT_MISALIGNED;
  else if (checks_access && is_forbidden(inspection, site, target))
    fault = WEIR_FAULT_FORBIDDEN;
  else
    return false;
  struct weir_fault_seen seen = fault_at(inspection, fault, target, touch);
  seen.inner = transit->inner;
  weir_note_fault(inspection, seen);
  return true;
}

/* Returns whether the access is at fault. */
static bool inspect(struct weir_inspection *inspection, const struct weir_referent *target,
                    const struct weir_touch *touch, const struct weir_transit *transit) {
  if (touch->flags & WEIR_SITE_WAITS) {
    weir_wait_for_copies(inspection, touch);
    return false;
  }
  if (target->shadow && target->shadow->fence != WEIR_LOCAL_FENCE)
    weir_note_touch(inspection, target->object, touch->site,
                    (struct weir_span){touch->address, touch->address + touch->bytes});
  if (has_undefined_address(touch, transit) || breaks_rule(inspection, target, touch, transit))
    return true;
  if (!target->shadow)
    return false;
  return inspection->sites[touch->site].component_bytes
             ? components_race(inspection, target, *touch)
             : weir_races(inspection, target, touch);
}

/* For an access that lies in no object. Returns whether it must be skipped. */
static bool strays(struct weir_inspection *inspection, const struct weir_referent *target,
                   const struct weir_touch *touch, const struct weir_transit *transit) {
  if (has_undefined_address(touch, transit))
    return true;
  if (!(inspection->checks & WEIR_CHECK_BOUNDS) ||
      (target->object == WEIR_UNKNOWN_OBJECT && is_application_memory(inspection, touch))) {
    weir_follow_unchecked(inspection, touch);
    return false;
  }
  weir_note_fault(inspection, fault_at(inspection, WEIR_FAULT_BOUNDS, target, touch));
  return true;
}

static struct weir_referent target_of(struct weir_inspection *inspection,
                                      const struct weir_touch *touch, uint32_t object,
                                      uint64_t base) {
  if (object == WEIR_UNKNOWN_OBJECT)
    return find_target(inspection, touch, base);
  if (object >= inspection->watch->kernel->argument_count || inspection->objects[object].bytes)
    return variable_target(inspection, object, base);
  return argument_target(inspection, object);
}

/* A group that reads atomically this often may be waiting for a later command. */
static void note_atomic_read(struct weir_inspection *inspection) {
  enum {
    MANY_READS = 1 << 18
  };
  if (++inspection->group.atomic_reads == MANY_READS)
    weir_let_overtake(inspection->watch->command);
}

uint64_t weir_check_access(struct weir_inspection *inspection, const struct weir_touch *touch,
                           struct weir_provenance provenance, struct weir_transit *transit) {
  uint32_t flags = touch->flags;
  uint64_t address = touch->address;
  struct weir_range range = {touch->site, touch->item, provenance.object, .address = address,
                             .bytes = touch->bytes};
  if (flags & WEIR_SITE_ATOMIC && flags & WEIR_SITE_READS)
    note_atomic_read(inspection);
  if (has_undefined_address(touch, transit))
    weir_use_value(inspection, transit->address_origin, touch->site, touch->item,
                   WEIR_SINK_ADDRESS);
  if (provenance.object < inspection->watch->kernel->argument_count &&
      inspection->watch->extents[provenance.object].is_unchecked) {
    weir_follow_unchecked(inspection, touch);
  } else if (touch->bytes && !(flags & WEIR_SITE_INTERNAL)) {
    struct weir_referent target = target_of(inspection, touch, provenance.object, provenance.base);
    range.object = target.object;
    range.offset = (int64_t)(address - target.base);
    if (!holds(&target, address, touch->bytes))
      range.is_skipped = strays(inspection, &target, touch, transit);
    else if (inspect(inspection, &target, touch, transit))
      range.is_reported = true;
    else if (holds(&target, provenance.base, 0))
      weir_fill_site_cache(inspection, &range, provenance, &target);
  }
  /* Some processors trap on this. */
  range.is_skipped |= flags & WEIR_SITE_ATOMIC && !(flags & WEIR_SITE_POLLS) && range.is_reported &&
                      address & (touch->bytes - 1);
  if (inspection->values)
    weir_follow_access(inspection, &range, transit);
  return range.is_skipped ? (uintptr_t)memset(inspection->spare, 0, sizeof inspection->spare)
                          : address;
}

void weir_check_image_write(struct weir_inspection *inspection, struct weir_actor actor,
                            const struct weir_transit *transit) {
  const int32_t *at = transit->coordinates;
  uint32_t object = (uint32_t)at[3];
  if (object >= inspection->watch->kernel->argument_count)
    return;
  const struct weir_image *image = &inspection->watch->extents[object].image;
  bool has_layers_in_y =
      inspection->watch->kernel->arguments[object].image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  if ((uint32_t)at[0] >= (uint32_t)image->width ||
      (uint32_t)at[1] >= (uint32_t)(has_layers_in_y ? image->depth : image->height) ||
      (uint32_t)at[2] >= (uint32_t)image->depth)
    weir_note_fault(inspection, (struct weir_fault_seen){.fault = WEIR_FAULT_IMAGE_BOUNDS,
                                                         .actor = actor,
                                                         .object = object,
                                                         .bytes = 1,
                                                         .coordinates = {at[0], at[1], at[2]}});
}
