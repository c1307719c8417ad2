/* Keeps the masks and origins of undefined values while they lie in memory, and reports their uses.
 *
 * Local and private memory hold whatever is stored there. Global memory is a kernel's result, so to
 * store an undefined value there is a fault, and only the holes of a struct are kept. */
#include "check/values.h"

#include <stdlib.h>

enum {
  /* The bytes that share an origin. */
  ORIGIN_BYTES = 4,
  /* Beyond this many in a group, reads share the origin of their site's last one. */
  MAX_READS = 1 << 20,
};

static bool open_masks(struct weir_masks *masks, uint64_t start, uint64_t bytes) {
  *masks = (struct weir_masks){start, bytes, calloc(bytes + 1, 1),
                               calloc(bytes / ORIGIN_BYTES + 1, sizeof(uint32_t))};
  return masks->bits && masks->origins;
}

bool weir_open_values(struct weir_inspection *inspection, void *local_memory) {
  if (!(inspection->checks & (WEIR_CHECK_UNINIT | WEIR_CHECK_ARITHMETIC)))
    return true;
  const struct weir_watch *watch = inspection->watch;
  uint32_t count = watch->kernel->argument_count;
  struct weir_values *values =
      calloc(1, sizeof *values + count * sizeof(struct weir_written_map *));
  inspection->values = values;
  if (!values)
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (watch->extents[i].bytes && watch->kernel->arguments[i].kind != WEIR_ARGUMENT_LOCAL)
      values->argument_maps[i] = weir_find_written_map((void *)watch->extents[i].start);
  return open_masks(&values->local, (uintptr_t)local_memory, inspection->launch->local_bytes) &&
         open_masks(&values->private, 0, inspection->launch->private_bytes);
}

void weir_close_values(struct weir_inspection *inspection) {
  struct weir_values *values = inspection->values;
  if (!values)
    return;
  free(values->local.bits);
  free(values->local.origins);
  free(values->private.bits);
  free(values->private.origins);
  free(values->reads);
  free(values->last_read);
  free(values);
}

static inline bool lies_in(uint64_t start, uint64_t size, uint64_t address, uint64_t bytes) {
  return address - start < size && bytes <= size - (address - start);
}

/* Clears the bytes too, so that every run goes the same way. */
static void reset(const struct weir_inspection *inspection, const struct weir_masks *masks,
                  uint64_t address, uint64_t bytes) {
  uint64_t offset = address - masks->start;
  if (!bytes || !lies_in(masks->start, masks->bytes, address, bytes))
    return;
  memset((void *)address, 0, bytes);
  memset(masks->bits + offset, inspection->checks & WEIR_CHECK_UNINIT ? UINT8_MAX : 0, bytes);
  uint64_t first = offset / ORIGIN_BYTES;
  memset(masks->origins + first, 0,
         ((offset + bytes - 1) / ORIGIN_BYTES + 1 - first) * sizeof *masks->origins);
}

void weir_start_values(struct weir_inspection *inspection) {
  struct weir_values *values = inspection->values;
  if (!values)
    return;
  values->read_count = 0;
  reset(inspection, &values->local, values->local.start, values->local.bytes);
}

void weir_start_variable(struct weir_inspection *inspection, uint32_t object, uint64_t address) {
  reset(inspection, &inspection->values->private, address, inspection->objects[object].bytes);
}

/* Where the masks of a range are. With neither, it is always defined. */
struct home {
  const struct weir_masks *masks;
  struct weir_written_map *map;
  uint64_t offset;
};

static struct weir_written_map *map_at(struct weir_values *values, uint64_t address) {
  for (unsigned i = 0; i < WEIR_RECENT_MAPS; i++) {
    struct weir_written_map *map = values->recent_maps[i];
    if (map && lies_in((uintptr_t)map->data, map->bytes, address, 1))
      return map;
  }
  struct weir_written_map *map = weir_find_written_map((void *)address);
  if (map)
    values->recent_maps[values->maps_found++ % WEIR_RECENT_MAPS] = map;
  return map;
}

static inline struct home home_of(struct weir_inspection *inspection,
                                  const struct weir_range *range) {
  struct weir_values *values = inspection->values;
  if (lies_in(values->local.start, values->local.bytes, range->address, range->bytes))
    return (struct home){&values->local, NULL, range->address - values->local.start};
  if (lies_in(values->private.start, values->private.bytes, range->address, range->bytes))
    return (struct home){&values->private, NULL, range->address - values->private.start};
  struct weir_written_map *map = NULL;
  if (range->object < inspection->watch->kernel->argument_count)
    map = values->argument_maps[range->object];
  else if (range->object == WEIR_UNKNOWN_OBJECT || weir_is_indirect(range->object))
    map = map_at(values, range->address);
  inspection->is_out_of_memory |= map && !map->states;
  if (!map || !map->states ||
      !lies_in((uintptr_t)map->data, map->bytes, range->address, range->bytes))
    return (struct home){0};
  return (struct home){NULL, map, range->address - (uintptr_t)map->data};
}

bool weir_find_states(struct weir_inspection *inspection, const struct weir_range *range,
                      uint64_t start, uint64_t bytes, struct weir_states *states) {
  if (!inspection->values)
    return true;
  struct home home = home_of(inspection, range);
  uint64_t offset = home.offset - (range->address - start);
  if (home.masks && lies_in(0, home.masks->bytes, offset, bytes))
    *states = (struct weir_states){home.masks->bits + offset, 0};
  else if (home.map && lies_in(0, home.map->bytes, offset, bytes))
    *states = (struct weir_states){home.map->states + offset, WEIR_BYTE_WRITTEN};
  else
    return !home.masks && !home.map;
  return true;
}

static inline bool is_surely_defined(struct home home, uint64_t bytes) {
  if (home.masks)
    return weir_is_all(home.masks->bits + home.offset, 0, bytes);
  return !home.map || weir_is_all(home.map->states + home.offset, WEIR_BYTE_WRITTEN, bytes);
}

static inline void define(struct home home, uint64_t bytes) {
  if (home.masks)
    weir_set_all(home.masks->bits + home.offset, 0, bytes);
  else if (home.map)
    weir_set_all(home.map->states + home.offset, WEIR_BYTE_WRITTEN, bytes);
}

static uint32_t add_read(struct weir_inspection *inspection, struct weir_undefined_read read) {
  struct weir_values *values = inspection->values;
  if (!values->reads) {
    values->reads = calloc(MAX_READS + inspection->table->site_count, sizeof read);
    values->last_read = calloc(inspection->table->site_count, sizeof *values->last_read);
  }
  inspection->is_out_of_memory |= !values->reads || !values->last_read;
  if (inspection->is_out_of_memory)
    return WEIR_REPORTED;
  uint32_t *last = &values->last_read[read.site];
  if (values->read_count < MAX_READS || *last >= values->read_count ||
      values->reads[*last].site != read.site) {
    *last = values->read_count++;
    values->reads[*last] = read;
  }
  return WEIR_MEMORY_ORIGINS + *last;
}

/* An origin that checked code made itself stands for the work-item that holds it. */
static bool find_read(const struct weir_inspection *inspection, uint32_t origin, uint32_t item,
                      struct weir_undefined_read *read) {
  uint32_t site = origin - WEIR_SITE_ORIGINS;
  if (site < inspection->table->site_count)
    *read = (struct weir_undefined_read){site, item, inspection->sites[site].object, 0};
  else if (origin - WEIR_MEMORY_ORIGINS < inspection->values->read_count)
    *read = inspection->values->reads[origin - WEIR_MEMORY_ORIGINS];
  else
    return false;
  return true;
}

void weir_use_value(struct weir_inspection *inspection, uint32_t origin, uint32_t site,
                    uint32_t item, enum weir_sink sink) {
  struct weir_undefined_read read;
  if (inspection->group.has_split || !find_read(inspection, origin, item, &read))
    return;
  bool is_read = inspection->sites[read.site].flags & WEIR_SITE_READS;
  uint64_t group = inspection->group.number;
  weir_note_fault(inspection, (struct weir_fault_seen){.fault = is_read ? WEIR_FAULT_UNINIT
                                                                        : WEIR_FAULT_DIVISION,
                                                       .actor = {read.site, read.item, group},
                                                       .other = {site, item, group},
                                                       .object = read.object,
                                                       .offset = read.offset,
                                                       .bytes = is_read,
                                                       .sink = sink});
}

/* For a byte of the range that nothing has written. */
static uint32_t first_origin(struct weir_inspection *inspection, const struct weir_range *range,
                             uint64_t byte) {
  if (range->is_reported || inspection->sites[range->site].flags & WEIR_SITE_INTERNAL)
    return WEIR_REPORTED;
  return add_read(inspection, (struct weir_undefined_read){range->site, range->item, range->object,
                                                           range->offset + (int64_t)byte});
}

static uint32_t origin_at(struct home home, uint64_t byte) {
  return home.masks ? home.masks->origins[(home.offset + byte) / ORIGIN_BYTES] : WEIR_DEFINED;
}

static void get_mask(struct home home, uint64_t bytes, bool is_narrow, uint8_t *mask) {
  if (home.masks)
    memcpy(mask, home.masks->bits + home.offset, bytes);
  else
    weir_get_unwritten(home.map, home.offset, bytes, is_narrow, mask);
}

static bool is_meant(const struct weir_site *site, uint64_t byte) {
  return !site->component_bytes || site->components >> (byte / site->component_bytes) & 1;
}

static inline uint32_t load(struct weir_inspection *inspection, const struct weir_range *range,
                            struct home home, uint8_t *mask) {
  if (is_surely_defined(home, range->bytes)) {
    weir_set_all(mask, 0, range->bytes);
    return WEIR_DEFINED;
  }
  const struct weir_site *site = &inspection->sites[range->site];
  get_mask(home, range->bytes, range->bytes < 4 || site->element_bytes < 4, mask);
  uint32_t origin = WEIR_DEFINED;
  for (uint64_t i = 0; i < range->bytes; i++) {
    mask[i] = is_meant(site, i) ? mask[i] : 0;
    if (mask[i] && !origin)
      origin = origin_at(home, i) ? origin_at(home, i) : first_origin(inspection, range, i);
  }
  return origin;
}

static void keep_byte(struct home home, uint64_t byte, uint8_t mask, uint32_t origin) {
  if (home.map)
    weir_set_unwritten(home.map, home.offset + byte, 1, &mask);
  if (!home.masks)
    return;
  home.masks->bits[home.offset + byte] = mask;
  if (mask)
    home.masks->origins[(home.offset + byte) / ORIGIN_BYTES] = origin;
}

static void store(struct weir_inspection *inspection, const struct weir_range *range,
                  struct home home, const uint8_t *mask, uint32_t origin) {
  const struct weir_site *site = &inspection->sites[range->site];
  bool keeps = home.masks || (origin && site->flags & WEIR_SITE_HAS_HOLES &&
                              !weir_is_all(mask, UINT8_MAX, range->bytes));
  struct weir_undefined_read read;
  /* Another work-item may read it. */
  if (home.masks == &inspection->values->local && origin < WEIR_MEMORY_ORIGINS &&
      find_read(inspection, origin, range->item, &read))
    origin = add_read(inspection, read);
  bool is_undefined = false;
  for (uint64_t i = 0; i < range->bytes; i++) {
    if (!is_meant(site, i))
      continue;
    is_undefined |= origin && mask[i];
    keep_byte(home, i, keeps && origin ? mask[i] : 0, origin);
  }
  if (is_undefined && !keeps)
    weir_use_value(inspection, origin, range->site, range->item, WEIR_SINK_STORE);
}

/* Whether the bytes have only ever been copied, as padding is. */
static bool is_hole(const struct weir_inspection *inspection, uint32_t origin) {
  struct weir_undefined_read read;
  return find_read(inspection, origin, 0, &read) &&
         inspection->sites[read.site].flags & WEIR_SITE_HAS_HOLES;
}

/* What a copy has met so far. It is at fault if it carries to global memory a value that was
 * computed, a field that is wholly undefined, or nothing that is defined. */
struct copy {
  const char *fields;
  uint32_t fresh, at_fault;
  uint32_t of_field, of_all; /* WEIR_DEFINED once that has a defined bit */
};

static void judge_byte(const struct weir_inspection *inspection, struct copy *copy, uint8_t mask,
                       uint32_t origin) {
  if (mask == UINT8_MAX && origin > copy->at_fault && !is_hole(inspection, origin))
    copy->at_fault = origin;
  if (mask != UINT8_MAX)
    copy->of_all = copy->of_field = WEIR_DEFINED;
  else if (*copy->fields == WEIR_FIELD_START)
    copy->of_field = origin;
  if (*copy->fields && *++copy->fields != WEIR_FIELD_REST && copy->of_field > copy->at_fault)
    copy->at_fault = copy->of_field;
}

static void copy_masks(struct weir_inspection *inspection, const struct weir_range *range,
                       struct home to) {
  const struct weir_range *source = &inspection->values->source;
  struct home from = home_of(inspection, source);
  if (is_surely_defined(from, range->bytes)) {
    define(to, range->bytes);
    return;
  }
  /* Among a work-item's variables, the read of the field says more than the copy would. */
  bool stays_private = from.masks == to.masks && to.masks == &inspection->values->private;
  struct copy copy = {.fields = inspection->text + inspection->sites[range->site].fields};
  for (uint64_t i = 0; i < range->bytes; i++) {
    uint8_t mask = 0;
    get_mask((struct home){from.masks, from.map, from.offset + i}, 1, true, &mask);
    uint32_t origin = origin_at(from, i);
    if (mask && !origin && !stays_private)
      origin = copy.fresh = copy.fresh ? copy.fresh : first_origin(inspection, source, i);
    copy.of_all = i ? copy.of_all : origin;
    if (!to.masks)
      judge_byte(inspection, &copy, mask, origin);
    keep_byte(to, i, mask, origin);
  }
  if (to.masks || !(copy.at_fault || copy.of_all))
    return;
  weir_use_value(inspection, copy.at_fault ? copy.at_fault : copy.of_all, range->site, range->item,
                 WEIR_SINK_STORE);
  define(to, range->bytes);
}

static void follow_copy(struct weir_inspection *inspection, struct weir_range range,
                        uint32_t flags) {
  struct weir_range *source = &inspection->values->source;
  if (flags & WEIR_SITE_READS) {
    *source = range;
  } else if (flags & WEIR_SITE_CARRIES && !source->is_skipped) {
    copy_masks(inspection, &range, home_of(inspection, &range));
  } else {
    /* A copy from out of bounds has lost its length. */
    range.bytes = flags & WEIR_SITE_CARRIES ? source->bytes : range.bytes;
    define(home_of(inspection, &range), range.bytes);
  }
}

/* A read out of bounds gives 0, and what comes of that is not reported again. */
static void follow_skipped(struct weir_inspection *inspection, const struct weir_range *range,
                           struct weir_transit *transit) {
  if (inspection->sites[range->site].flags & WEIR_SITE_COPIES) {
    inspection->values->source = *range;
  } else if (range->bytes <= sizeof transit->mask) {
    transit->origin = WEIR_REPORTED;
    memset(transit->mask, UINT8_MAX, range->bytes);
  }
}

void weir_follow_access(struct weir_inspection *inspection, const struct weir_range *range,
                        struct weir_transit *transit) {
  const struct weir_site *site = &inspection->sites[range->site];
  uint32_t flags = site->flags;
  if (range->is_skipped) {
    follow_skipped(inspection, range, transit);
    return;
  }
  if (flags & WEIR_SITE_COPIES) {
    follow_copy(inspection, *range, flags);
    return;
  }
  struct home home = home_of(inspection, range);
  bool reads = flags & WEIR_SITE_READS && range->bytes <= sizeof transit->mask;
  if (!(flags & WEIR_SITE_WRITES)) {
    if (reads)
      transit->origin = load(inspection, range, home, transit->mask);
    return;
  }
  uint8_t old[sizeof transit->mask];
  uint32_t old_origin = reads ? load(inspection, range, home, old) : WEIR_DEFINED;
  uint32_t origin = flags & WEIR_SITE_CARRIES ? transit->origin : WEIR_DEFINED;
  if (origin || site->component_bytes)
    store(inspection, range, home, transit->mask, origin);
  else
    define(home, range->bytes);
  if (flags & WEIR_SITE_COMBINES && old_origin) {
    weir_use_value(inspection, old_origin, range->site, range->item, WEIR_SINK_ATOMIC);
  } else if (reads) {
    transit->origin = old_origin;
    memcpy(transit->mask, old, range->bytes);
  }
}
