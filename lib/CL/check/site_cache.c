/* The entry for accesses, with an inline cache for each site.
 *
 * Nearly every load and store goes to the object that its site went to last time, lies inside it,
 * and moves a defined value. Such an access needs only its race check. Any other is left to
 * access.c, which fills the cache. */
#include "check/access.h"

#include <stdlib.h>

struct weir_site_cache {
  struct weir_provenance provenance;
  /* How many offsets into the target an access may start at. 0 in an empty cache. */
  uint64_t offsets;
  uint32_t flags, misaligned_bits;
  struct weir_states states; /* of the target */
  /* The run of bytes that the footprint has yet to hear of. */
  struct weir_span touched;
  struct weir_referent target;
};

enum {
  CACHEABLE_FLAGS = WEIR_SITE_READS | WEIR_SITE_WRITES | WEIR_SITE_HAS_HOLES | WEIR_SITE_CARRIES |
                    WEIR_SITE_DOUBTS_ADDRESS | WEIR_SITE_INDEXES
};

void weir_open_site_caches(struct weir_inspection *inspection) {
  inspection->caches = calloc(inspection->table->site_count + 1, sizeof *inspection->caches);
  inspection->is_out_of_memory |= !inspection->caches;
}

static void flush_touched(struct weir_inspection *inspection, uint32_t site) {
  struct weir_site_cache *cache = &inspection->caches[site];
  if (cache->touched.end)
    weir_note_touch(inspection, cache->target.object, site, cache->touched);
  cache->touched = (struct weir_span){0};
}

void weir_close_site_caches(struct weir_inspection *inspection) {
  for (uint32_t site = 0; inspection->caches && site < inspection->table->site_count; site++)
    flush_touched(inspection, site);
  free(inspection->caches);
}

void weir_fill_site_cache(struct weir_inspection *inspection, const struct weir_range *range,
                          struct weir_provenance provenance, const struct weir_referent *target) {
  const struct weir_site *site = &inspection->sites[range->site];
  struct weir_states states = {0};
  if (!inspection->caches || site->flags & ~CACHEABLE_FLAGS || site->component_bytes ||
      range->bytes > WEIR_WIDEST_ACCESS ||
      !weir_find_states(inspection, range, target->start, target->bytes, &states))
    return;
  flush_touched(inspection, range->site);
  struct weir_site_cache *cache = &inspection->caches[range->site];
  cache->provenance = provenance;
  cache->offsets = target->bytes - range->bytes + 1;
  cache->flags = site->flags;
  cache->misaligned_bits = site->alignment ? site->alignment - 1 : 0;
  cache->states = states;
  cache->target = *target;
}

static inline bool is_usual(const struct weir_site_cache *cache, uint64_t offset,
                            const struct weir_transit *transit) {
  return offset < cache->offsets && !(offset & cache->misaligned_bits) &&
         !(cache->flags & WEIR_SITE_DOUBTS_ADDRESS && transit->address_origin != WEIR_DEFINED) &&
         !(cache->flags & WEIR_SITE_CARRIES && transit->origin != WEIR_DEFINED) &&
         !(cache->flags & WEIR_SITE_INDEXES && transit->inner.length);
}

/* False for a read that may be undefined. */
static inline bool moves_defined_value(const struct weir_site_cache *cache, uint64_t offset,
                                       uint64_t bytes, struct weir_transit *transit) {
  struct weir_states states = cache->states;
  if (cache->flags & WEIR_SITE_WRITES) {
    if (states.bytes)
      weir_set_all(states.bytes + offset, states.defined, bytes);
    return true;
  }
  if (states.bytes && !weir_is_all(states.bytes + offset, states.defined, bytes))
    return false;
  transit->origin = WEIR_DEFINED;
  weir_set_all(transit->mask, 0, bytes);
  return true;
}

static inline void widen_touched(struct weir_inspection *inspection, uint32_t site,
                                 struct weir_span span) {
  struct weir_span *touched = &inspection->caches[site].touched;
  if (span.start > touched->end || span.end < touched->start)
    flush_touched(inspection, site);
  weir_widen_span(touched, span);
}

static const char *contents_of(uint32_t flags, uint64_t bytes, const struct weir_transit *transit) {
  if ((flags & (WEIR_SITE_WRITES | WEIR_SITE_ATOMIC)) != WEIR_SITE_WRITES)
    return NULL;
  if ((flags & (WEIR_SITE_COPIES | WEIR_SITE_FILLS)) == WEIR_SITE_COPIES)
    return (const char *)transit->source;
  return flags & WEIR_SITE_FILLS || bytes <= sizeof transit->contents ? transit->contents : NULL;
}

static inline struct weir_touch touch_of(uint32_t site, uint32_t item, uint32_t flags,
                                         uint64_t address, uint64_t bytes,
                                         const struct weir_transit *transit) {
  return (struct weir_touch){site, item, flags, address, bytes, contents_of(flags, bytes, transit)};
}

uint64_t weir_on_access(void *context, uint32_t site, uint32_t item, uint64_t address,
                        uint64_t bytes, uint32_t object, uint64_t base, uint64_t transit_address) {
  struct weir_inspection *inspection = context;
  struct weir_transit *transit = (struct weir_transit *)transit_address;
  const struct weir_site_cache *cache = inspection->caches ? &inspection->caches[site] : NULL;
  uint64_t offset = cache ? address - cache->target.start : 0;
  if (!cache || cache->provenance.object != object || cache->provenance.base != base ||
      !is_usual(cache, offset, transit) || !moves_defined_value(cache, offset, bytes, transit)) {
    struct weir_touch touch =
        touch_of(site, item, inspection->sites[site].flags, address, bytes, transit);
    return weir_check_access(inspection, &touch, (struct weir_provenance){object, base}, transit);
  }
  const struct weir_shadow *shadow = cache->target.shadow;
  if (!shadow)
    return address;
  if (shadow->fence != WEIR_LOCAL_FENCE)
    widen_touched(inspection, site, (struct weir_span){address, address + bytes});
  if (shadow->is_written || inspection->group.copy_count) {
    struct weir_touch touch = touch_of(site, item, cache->flags, address, bytes, transit);
    weir_races(inspection, &cache->target, &touch);
  }
  return address;
}
