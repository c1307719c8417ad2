/* Keeps a region for each argument and way of using it, and the hull of each site. */
#include "check/footprint.h"

#include "audit/audit.h"

#include <stdlib.h>

enum {
  USES = (WEIR_USE_WRITES | WEIR_USE_ATOMIC) + 1
};

struct memory {
  struct weir_span limit; /* empty for what other commands cannot reach */
  struct weir_region regions[USES];
};

struct weir_footprint {
  struct weir_span *site_hulls;
  /* One for each argument, one for the program's variables, and one for each indirect object. */
  uint32_t argument_count, count;
  struct memory memories[];
};

static void open_memory(struct memory *memory, uint64_t start, uint64_t bytes,
                        struct weir_label label) {
  memory->limit = (struct weir_span){start, start + bytes};
  for (unsigned use = 0; use < USES; use++)
    memory->regions[use] = (struct weir_region){.use = use, .label = label};
}

void weir_open_footprint(struct weir_inspection *inspection) {
  const struct weir_watch *watch = inspection->watch;
  if (!(inspection->checks & (WEIR_CHECK_RACE | WEIR_CHECK_ACCESS)))
    return;
  uint32_t count = watch->kernel->argument_count;
  struct weir_footprint *footprint =
      calloc(1, sizeof *footprint + (count + 1) * sizeof *footprint->memories);
  struct weir_span *hulls = calloc(inspection->table->site_count + 1, sizeof *hulls);
  if (!footprint || !hulls) {
    free(footprint);
    free(hulls);
    inspection->is_out_of_memory = true;
    return;
  }
  *footprint = (struct weir_footprint){hulls, count, count + 1};
  for (uint32_t i = 0; i < count; i++) {
    const struct weir_argument_info *info = &watch->kernel->arguments[i];
    const struct weir_extent *extent = &watch->extents[i];
    if (info->kind != WEIR_ARGUMENT_LOCAL)
      open_memory(&footprint->memories[i], extent->start, extent->bytes,
                  (struct weir_label){info->name, 0, extent->pointer});
  }
  uintptr_t data = (uintptr_t)inspection->launch->program_data;
  open_memory(&footprint->memories[count], data, watch->container->data.size,
              (struct weir_label){"the program's variables", 0, data});
  inspection->footprint = footprint;
}

void weir_widen_footprint(struct weir_inspection *inspection, uint64_t start, uint64_t bytes) {
  struct weir_footprint *footprint = inspection->footprint;
  if (!footprint || inspection->is_out_of_memory)
    return;
  struct weir_footprint *grown =
      realloc(footprint, sizeof *footprint + (footprint->count + 1) * sizeof *footprint->memories);
  inspection->is_out_of_memory = !grown;
  if (!grown)
    return;
  open_memory(&grown->memories[grown->count++], start, bytes,
              (struct weir_label){"an SVM or USM allocation", 0, start});
  inspection->footprint = grown;
}

static uint32_t memory_index(const struct weir_footprint *footprint, uint32_t object) {
  if (weir_is_indirect(object))
    return footprint->argument_count + 1 + (object - WEIR_FIRST_INDIRECT);
  return object < footprint->argument_count ? object : footprint->argument_count;
}

static unsigned use_of(uint32_t flags) {
  return (flags & WEIR_SITE_WRITES ? WEIR_USE_WRITES : WEIR_USE_READS) |
         (flags & WEIR_SITE_ATOMIC ? WEIR_USE_ATOMIC : 0);
}

static void add(struct weir_inspection *inspection, struct memory *memory, uint32_t flags,
                struct weir_span span) {
  if (!weir_add_to_region(&memory->regions[use_of(flags)], span, memory->limit))
    inspection->is_out_of_memory = true;
}

void weir_note_touch(struct weir_inspection *inspection, uint32_t object, uint32_t number,
                     struct weir_span span) {
  struct weir_footprint *footprint = inspection->footprint;
  if (!footprint || memory_index(footprint, object) >= footprint->count)
    return;
  struct memory *memory = &footprint->memories[memory_index(footprint, object)];
  if (span.start < memory->limit.start || span.end > memory->limit.end)
    return;
  weir_widen_span(&footprint->site_hulls[number], span);
  const struct weir_site *site = &inspection->sites[number];
  if (!site->component_bytes) {
    add(inspection, memory, site->flags, span);
    return;
  }
  for (unsigned left = site->components; left; left >>= 1, span.start = span.end) {
    span.end = span.start + site->component_bytes;
    if (left & 1)
      add(inspection, memory, site->flags, span);
  }
}

static struct weir_kernel_place place_of(const struct weir_inspection *inspection,
                                         struct weir_source_place place) {
  return (struct weir_kernel_place){inspection->text + place.file, place.line, place.column};
}

/* Without them a report still has the host's line. */
static void hand_over_sites(const struct weir_inspection *inspection) {
  const struct weir_span *hulls = inspection->footprint->site_hulls;
  size_t count = 0;
  for (uint32_t i = 0; i < inspection->table->site_count; i++)
    count += hulls[i].end != 0;
  struct weir_kernel_site *sites = count ? calloc(count, sizeof *sites) : NULL;
  if (!sites)
    return;
  for (uint32_t i = 0, next = 0; i < inspection->table->site_count; i++) {
    const struct weir_site *site = &inspection->sites[i];
    if (hulls[i].end)
      sites[next++] = (struct weir_kernel_site){hulls[i], use_of(site->flags),
                                                place_of(inspection, site->place),
                                                place_of(inspection, site->call)};
  }
  weir_record_set_sites(inspection->watch->command->record, sites, count);
}

void weir_close_footprint(struct weir_inspection *inspection) {
  struct weir_footprint *footprint = inspection->footprint;
  if (!footprint)
    return;
  for (uint32_t i = 0; i < footprint->count; i++) {
    for (unsigned use = 0; use < USES; use++) {
      struct weir_region *region = &footprint->memories[i].regions[use];
      weir_trim_region(region);
      if (region->hull.end)
        weir_record_add_region(inspection->watch->command->record, *region);
    }
  }
  hand_over_sites(inspection);
  free(footprint->site_hulls);
  free(footprint);
}
