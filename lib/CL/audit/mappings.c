/* Mapped memory is the host's from the map to the unmap. A command that conflicts with the mapping
 * must precede the one, or follow both. */
#include "audit/record.h"

#include <stdlib.h>

struct weir_open_mapping {
  const void *owner;
  struct weir_region region;
  struct weir_record *map, *unmap;
  struct weir_open_mapping *next;
};

/* The newest first. */
static struct weir_open_mapping *mappings;

void weir_free_mapping(struct weir_open_mapping *mapping) {
  if (!mapping)
    return;
  if (mapping->map)
    weir_record_release(mapping->map);
  if (mapping->unmap)
    weir_record_release(mapping->unmap);
  free(mapping->region.bits);
  free(mapping);
}

void weir_record_map(struct weir_record *record, const void *owner, const struct weir_area *area,
                     unsigned use) {
  record->is_map = true;
  record->mapping = calloc(1, sizeof *record->mapping);
  if (record->mapping && weir_region_of(area, use, &record->mapping->region))
    record->mapping->owner = owner;
  else
    weir_give_up_audit(record);
}

/* Until it is placed, an unmap has a mapping of its own, which only names the one that it ends. */
void weir_record_unmap(struct weir_record *record, const void *owner, const void *start) {
  record->is_unmap = true;
  record->mapping = malloc(sizeof *record->mapping);
  if (record->mapping)
    *record->mapping = (struct weir_open_mapping){owner, .region.hull.start = (uintptr_t)start};
  else
    weir_give_up_audit(record);
}

void weir_place_mapping(struct weir_record *record) {
  struct weir_open_mapping *own = record->mapping;
  record->mapping = NULL;
  if (own && record->is_map) {
    own->map = weir_record_retain(record);
    own->next = mappings;
    mappings = own;
  } else if (own) {
    struct weir_open_mapping *ended = mappings;
    while (ended && (ended->unmap || ended->owner != own->owner ||
                     ended->region.hull.start != own->region.hull.start))
      ended = ended->next;
    if (ended)
      ended->unmap = weir_record_retain(record);
    free(own);
  }
}

/* As the program stood when it enqueued the user. */
static const struct weir_record *unmap_before(const struct weir_open_mapping *mapping,
                                              const struct weir_record *user) {
  return mapping->unmap && mapping->unmap->epoch.tick < user->epoch.tick ? mapping->unmap : NULL;
}

static void compare(const struct weir_record *user, const void *context) {
  const struct weir_open_mapping *mapping = context;
  struct weir_span common;
  for (size_t i = 0; i < user->region_count; i++) {
    const struct weir_region *region = &user->regions[i];
    if (!(region->use & WEIR_USE_HOST) &&
        weir_regions_conflict(region, &mapping->region, &common)) {
      weir_report_mapped((struct weir_party){user, region},
                         (struct weir_party){mapping->map, &mapping->region},
                         unmap_before(mapping, user), common);
      return;
    }
  }
}

/* What the host wrote through one mapping reaches the next only by way of the unmap. */
static void compare_maps(const struct weir_open_mapping *mapping) {
  struct weir_span common;
  for (const struct weir_open_mapping *older = mapping->next; older; older = older->next)
    if (older->region.use & WEIR_USE_WRITES && unmap_before(older, mapping->map) &&
        !weir_precedes(older->unmap, mapping->map) &&
        weir_regions_conflict(&mapping->region, &older->region, &common))
      weir_report_mapped((struct weir_party){mapping->map, &mapping->region},
                         (struct weir_party){older->map, &older->region}, older->unmap, common);
}

static void drop_mappings(bool (*goes)(const struct weir_open_mapping *mapping,
                                       const void *context),
                          const void *context) {
  for (struct weir_open_mapping **link = &mappings; *link;) {
    struct weir_open_mapping *mapping = *link;
    if (goes(mapping, context)) {
      *link = mapping->next;
      weir_free_mapping(mapping);
    } else {
      link = &mapping->next;
    }
  }
}

static bool is_made_by(const struct weir_open_mapping *mapping, const void *map) {
  return mapping->map == map;
}

void weir_check_mappings(const struct weir_record *ended, bool has_run) {
  if (!has_run)
    drop_mappings(is_made_by, ended);
  for (const struct weir_open_mapping *mapping = mappings; mapping; mapping = mapping->next) {
    if (mapping->map == ended) {
      weir_visit_concurrent(ended, compare, mapping);
      compare_maps(mapping);
    } else if (mapping->map->has_ended && !(mapping->unmap && weir_precedes(mapping->map, ended) &&
                                            weir_precedes(mapping->unmap, ended))) {
      compare(ended, mapping);
    }
  }
}

static bool is_past(const struct weir_open_mapping *mapping, const void *context) {
  (void)context;
  return mapping->unmap && weir_is_past(mapping->map) && weir_is_past(mapping->unmap);
}

void weir_retire_mappings(void) {
  drop_mappings(is_past, NULL);
}

static bool lies_in(const struct weir_open_mapping *mapping, const void *span) {
  return weir_spans_overlap(mapping->region.hull, *(const struct weir_span *)span);
}

void weir_forget_mapped(struct weir_span span) {
  drop_mappings(lies_in, &span);
}
