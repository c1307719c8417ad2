/* The memory of an inspection, and its list of faults. */
#include "check/inspection.h"

#include "check/access.h"
#include "memory/blocks.h"
#include "settings.h"

#include <stdlib.h>

static uint32_t shadow_count(const struct weir_inspection *inspection) {
  return WEIR_ARGUMENT_SHADOWS + inspection->watch->kernel->argument_count;
}

static bool overlap(const struct weir_shadow *one, const struct weir_shadow *other) {
  return one->start < other->start + other->bytes && other->start < one->start + one->bytes;
}

/* Two arguments may be one buffer, or overlapping parts of one. */
static void merge_shadows(struct weir_inspection *inspection, struct weir_shadow *kept,
                          struct weir_shadow *merged) {
  uint64_t kept_end = kept->start + kept->bytes;
  uint64_t merged_end = merged->start + merged->bytes;
  kept->start = kept->start < merged->start ? kept->start : merged->start;
  kept->bytes = (kept_end > merged_end ? kept_end : merged_end) - kept->start;
  kept->is_written |= merged->is_written;
  if (merged->fence == WEIR_IMAGE_FENCE)
    kept->fence = WEIR_IMAGE_FENCE;
  merged->bytes = 0;
  for (uint32_t i = 0; i < shadow_count(inspection); i++)
    if (inspection->shadow_of[i] == merged)
      inspection->shadow_of[i] = kept;
}

static void add_argument_shadow(struct weir_inspection *inspection, uint32_t argument) {
  const struct weir_extent *extent = &inspection->watch->extents[argument];
  struct weir_shadow *shadow = &inspection->shadows[WEIR_ARGUMENT_SHADOWS + argument];
  const struct weir_argument_info *info = &inspection->watch->kernel->arguments[argument];
  if (info->kind == WEIR_ARGUMENT_LOCAL)
    inspection->shadow_of[WEIR_ARGUMENT_SHADOWS + argument] =
        &inspection->shadows[WEIR_LOCAL_SHADOW];
  if (info->kind == WEIR_ARGUMENT_LOCAL || !extent->bytes)
    return;
  *shadow = (struct weir_shadow){extent->start, extent->bytes, WEIR_GLOBAL_FENCE, false, 0, NULL};
  if (info->kind == WEIR_ARGUMENT_IMAGE) {
    shadow->fence = WEIR_IMAGE_FENCE;
    shadow->is_written = info->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
  }
  inspection->shadow_of[WEIR_ARGUMENT_SHADOWS + argument] = shadow;
  for (struct weir_shadow *other = inspection->shadows + WEIR_ARGUMENT_SHADOWS; other < shadow;
       other++)
    if (other->bytes && overlap(shadow, other))
      merge_shadows(inspection, shadow, other);
}

bool weir_open_inspection(struct weir_inspection *inspection, void *local_memory) {
  const struct weir_launch *launch = inspection->launch;
  const struct weir_kernel_info *kernel = inspection->watch->kernel;
  uint64_t items = launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
  uint64_t groups = launch->num_groups[0] * launch->num_groups[1] * launch->num_groups[2];
  inspection->sub_group_size = weir_sub_group_size(kernel->sub_group_size);
  inspection->warp = weir_settings()->trusts_warps ? weir_settings()->warp : 0;
  inspection->shadows =
      calloc(shadow_count(inspection) + WEIR_MAX_INDIRECT, sizeof(struct weir_shadow));
  inspection->shadow_of = calloc(shadow_count(inspection), sizeof(struct weir_shadow *));
  inspection->items = calloc(items, sizeof *inspection->items);
  inspection->sub_groups =
      calloc(items / inspection->sub_group_size + 1, sizeof *inspection->sub_groups);
  inspection->history = calloc(groups, sizeof *inspection->history);
  if (!inspection->shadows || !inspection->shadow_of || !inspection->items ||
      !inspection->sub_groups || !inspection->history)
    return false;
  inspection->indirect = inspection->shadows + shadow_count(inspection);
  inspection->shadows[WEIR_LOCAL_SHADOW] = (struct weir_shadow){
      .start = (uintptr_t)local_memory, .bytes = launch->local_bytes, .is_written = true};
  inspection->shadows[WEIR_PROGRAM_SHADOW] =
      (struct weir_shadow){.start = (uintptr_t)launch->program_data,
                           .bytes = inspection->watch->container->data.size,
                           .fence = WEIR_GLOBAL_FENCE,
                           .is_written = true};
  for (uint32_t i = 0; i < WEIR_ARGUMENT_SHADOWS; i++)
    inspection->shadow_of[i] = &inspection->shadows[i];
  for (uint32_t argument = 0; argument < kernel->argument_count; argument++)
    add_argument_shadow(inspection, argument);
  return weir_open_values(inspection, local_memory);
}

void weir_adopt_table(struct weir_inspection *inspection, const struct weir_check_table *table) {
  inspection->table = table;
  inspection->objects = (const void *)(table + 1);
  inspection->sites = (const void *)(inspection->objects + table->object_count);
  inspection->text = (const void *)(inspection->sites + table->site_count);
  inspection->announced = calloc(table->object_count + 1, sizeof *inspection->announced);
  inspection->addresses = calloc(table->object_count + 1, sizeof *inspection->addresses);
  inspection->is_out_of_memory |= !inspection->announced || !inspection->addresses;
  for (uint32_t i = 0; i < inspection->watch->kernel->argument_count; i++) {
    struct weir_shadow *shadow = inspection->shadow_of[WEIR_ARGUMENT_SHADOWS + i];
    if (shadow && !inspection->watch->extents[i].pixel_bytes)
      shadow->is_written |= inspection->objects[i].is_written != 0;
  }
  weir_open_footprint(inspection);
  weir_open_site_caches(inspection);
}

static bool writes_indirectly(const struct weir_inspection *inspection) {
  for (uint32_t i = 0; i < inspection->table->site_count; i++)
    if (inspection->sites[i].flags & WEIR_SITE_WRITES &&
        inspection->sites[i].object == WEIR_UNKNOWN_OBJECT)
      return true;
  return false;
}

bool weir_add_indirect(struct weir_inspection *inspection, uint64_t address) {
  if (inspection->indirect_count == WEIR_MAX_INDIRECT)
    return false;
  struct weir_block block = weir_find_block(inspection->watch->context, (void *)address);
  struct weir_shadow shadow = {(uintptr_t)block.storage.data, block.size,
                               .fence = WEIR_GLOBAL_FENCE};
  if (!shadow.bytes)
    return false;
  struct weir_shadow *added = inspection->indirect + inspection->indirect_count;
  for (const struct weir_shadow *known = inspection->shadows; known < added; known++)
    if (known->start == shadow.start && known->bytes == shadow.bytes)
      return false;
  shadow.is_written =
      inspection->indirect_count ? inspection->indirect->is_written : writes_indirectly(inspection);
  *added = shadow;
  inspection->indirect_count++;
  weir_widen_footprint(inspection, shadow.start, shadow.bytes);
  return true;
}

void weir_free_cells(struct weir_inspection *inspection) {
  for (uint32_t i = 0; i < shadow_count(inspection) + inspection->indirect_count; i++) {
    free(inspection->shadows[i].cells);
    inspection->shadows[i].cells = NULL;
  }
  free(inspection->same_writes);
  inspection->same_writes = NULL;
}

void weir_note_fault(struct weir_inspection *inspection, struct weir_fault_seen seen) {
  /* An undefined value is one fault, however many uses it has. */
  bool is_of_value = seen.fault == WEIR_FAULT_UNINIT || seen.fault == WEIR_FAULT_DIVISION;
  for (uint32_t i = inspection->fault_count; i-- > 0;) {
    struct weir_fault_seen *known = &inspection->faults[i];
    if (known->actor.site == seen.actor.site &&
        (is_of_value || known->other.site == seen.other.site) && known->fault == seen.fault &&
        known->object == seen.object) {
      known->count++;
      return;
    }
  }
  /* A kernel that is wrong in more ways than this is reported in part. */
  enum {
    MAX_FAULTS = 1024
  };
  if (!inspection->faults)
    inspection->faults = calloc(MAX_FAULTS, sizeof seen);
  inspection->is_out_of_memory |= !inspection->faults;
  seen.count = 1;
  if (inspection->faults && inspection->fault_count < MAX_FAULTS)
    inspection->faults[inspection->fault_count++] = seen;
}

void weir_close_inspection(struct weir_inspection *inspection) {
  weir_close_site_caches(inspection);
  weir_close_footprint(inspection);
  if (inspection->shadows)
    weir_free_cells(inspection);
  for (uint32_t i = 0; i < inspection->announced_count; i++)
    free(inspection->addresses[inspection->announced[i]]);
  free(inspection->shadows);
  free(inspection->shadow_of);
  weir_close_values(inspection);
  free(inspection->copies);
  free(inspection->announced);
  free(inspection->addresses);
  free(inspection->items);
  free(inspection->sub_groups);
  free(inspection->history);
  free(inspection->faults);
}

void weir_group_shape(const struct weir_launch *launch, uint64_t group, uint64_t index[3],
                      uint64_t size[3]) {
  for (int axis = 0; axis < 3; axis++) {
    index[axis] = group % launch->num_groups[axis];
    group /= launch->num_groups[axis];
    uint64_t left = launch->global_size[axis] - index[axis] * launch->local_size[axis];
    size[axis] = left < launch->local_size[axis] ? left : launch->local_size[axis];
  }
}
