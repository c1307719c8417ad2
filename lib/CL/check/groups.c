/* Follows a group through its barriers: counts the ticks, and finds work-items that do not meet. */
#include "check/values.h"

#include <stdlib.h>

/* Leaves a group room to tick. */
#define LAST_STARTING_TICK UINT32_C(0xc0000000)

static uint32_t sub_group_count(const struct weir_inspection *inspection) {
  return (inspection->group.size + inspection->sub_group_size - 1) / inspection->sub_group_size;
}

/* Races with the groups so far can no longer be found. */
static void restart_clock(struct weir_inspection *inspection) {
  weir_free_cells(inspection);
  inspection->tick = 0;
  inspection->history_count = 0;
}

void weir_start_group(struct weir_inspection *inspection, uint64_t number) {
  uint64_t index[3];
  uint64_t size[3];
  weir_group_shape(inspection->launch, number, index, size);
  if (inspection->tick > LAST_STARTING_TICK)
    restart_clock(inspection);
  uint32_t now = ++inspection->tick;
  inspection->group = (struct weir_group_state){.number = number,
                                                .size = (uint32_t)(size[0] * size[1] * size[2]),
                                                .started = now,
                                                .fenced = {now, now, now}};
  inspection->history[inspection->history_count++] = (struct weir_group_history){number, now, 0};
  memset(inspection->items, 0, inspection->group.size * sizeof *inspection->items);
  memset(inspection->sub_groups, 0, sub_group_count(inspection) * sizeof *inspection->sub_groups);
  weir_start_values(inspection);
}

static void note_barrier_fault(struct weir_inspection *inspection, enum weir_fault fault,
                               struct weir_actor waiting, struct weir_actor other) {
  if (inspection->checks & WEIR_CHECK_BARRIER)
    weir_note_fault(inspection,
                    (struct weir_fault_seen){.fault = fault, .actor = waiting, .other = other});
}

static void apply_fences(struct weir_inspection *inspection, uint32_t fenced[], uint64_t flags) {
  /* In OpenCL C 1.x the fence for global memory covers images too. */
  if (flags >> WEIR_GLOBAL_FENCE & 1)
    flags |= 1U << WEIR_IMAGE_FENCE;
  inspection->tick++;
  for (enum weir_fence fence = 0; fence < WEIR_FENCE_COUNT; fence++)
    if (flags >> fence & 1)
      fenced[fence] = inspection->tick;
}

/* A work-item that has returned counts as arrived, so checking goes on after such a fault. */
static void open_barrier_if_full(struct weir_inspection *inspection) {
  struct weir_group_state *group = &inspection->group;
  if (!group->waiting || group->waiting + group->returned < group->size || group->has_split)
    return;
  if (group->returned)
    note_barrier_fault(inspection, WEIR_FAULT_RETURNED, group->first_waiting,
                       group->first_returned);
  apply_fences(inspection, group->fenced, group->flags);
  group->acquired = group->acquiring;
  group->waiting = 0;
}

static void arrive(struct weir_inspection *inspection, struct weir_actor actor, uint32_t flags) {
  struct weir_group_state *group = &inspection->group;
  if (group->waiting++ == 0) {
    group->first_waiting = actor;
    group->flags = flags;
  } else if (actor.site != group->first_waiting.site && !group->has_split) {
    note_barrier_fault(inspection, WEIR_FAULT_OTHER_BARRIER, group->first_waiting, actor);
    group->has_split = true;
  } else if (flags != group->flags && !group->has_split) {
    note_barrier_fault(inspection, WEIR_FAULT_OTHER_FLAGS, group->first_waiting, actor);
    group->has_split = true;
  }
  open_barrier_if_full(inspection);
}

/* The first to leave a sub-group's barrier shows that all have come to it. */
static void leave_sub_group_barrier(struct weir_inspection *inspection, struct weir_actor actor,
                                    uint64_t flags) {
  struct weir_sub_group_state *sub_group =
      &inspection->sub_groups[actor.item / inspection->sub_group_size];
  if (++inspection->items[actor.item].sub_group_barriers > sub_group->barriers) {
    sub_group->barriers++;
    sub_group->last_site = actor.site;
    sub_group->last_item = actor.item;
    sub_group->acquired = sub_group->acquiring;
    apply_fences(inspection, sub_group->fenced, flags);
  } else if (actor.site != sub_group->last_site &&
             inspection->items[actor.item].sub_group_barriers == sub_group->barriers) {
    struct weir_actor first = {sub_group->last_site, sub_group->last_item, actor.group};
    note_barrier_fault(inspection, WEIR_FAULT_OTHER_BARRIER, first, actor);
  }
}

void weir_end_group(struct weir_inspection *inspection) {
  weir_end_copies(inspection);
  for (uint32_t item = 0; item < inspection->group.size; item++) {
    const struct weir_sub_group_state *sub_group =
        &inspection->sub_groups[item / inspection->sub_group_size];
    if (inspection->items[item].sub_group_barriers == sub_group->barriers)
      continue;
    struct weir_actor waiting = {sub_group->last_site, sub_group->last_item,
                                 inspection->group.number};
    note_barrier_fault(inspection, WEIR_FAULT_SUB_GROUP, waiting,
                       (struct weir_actor){waiting.site, item, waiting.group});
  }
}

static void note_address(struct weir_inspection *inspection, uint32_t object, uint32_t item,
                         uint64_t address) {
  const uint64_t *size = inspection->launch->local_size;
  if (inspection->is_out_of_memory)
    return;
  if (!inspection->addresses[object]) {
    inspection->addresses[object] = calloc(size[0] * size[1] * size[2], sizeof address);
    inspection->is_out_of_memory = !inspection->addresses[object];
    if (inspection->is_out_of_memory)
      return;
    inspection->announced[inspection->announced_count++] = object;
  }
  inspection->addresses[object][item] = address;
}

void weir_on_event(void *context, uint32_t event, uint32_t number, uint32_t item, uint64_t value) {
  struct weir_inspection *inspection = context;
  struct weir_actor actor = {number, item, inspection->group.number};
  switch ((enum weir_check_event)event) {
  case WEIR_EVENT_START:
    if (!inspection->table)
      weir_adopt_table(inspection, (const struct weir_check_table *)value);
    break;
  case WEIR_EVENT_OBJECT:
    note_address(inspection, number, item, value);
    break;
  case WEIR_EVENT_BARRIER:
    arrive(inspection, actor, (uint32_t)value);
    break;
  case WEIR_EVENT_SUB_GROUP_BARRIER:
    leave_sub_group_barrier(inspection, actor, value);
    break;
  case WEIR_EVENT_FENCE:
    inspection->items[item].has_fenced = true;
    break;
  case WEIR_EVENT_RETURN:
    if (inspection->group.returned++ == 0)
      inspection->group.first_returned = actor;
    open_barrier_if_full(inspection);
    break;
  case WEIR_EVENT_PRIVATE_MEMORY:
    inspection->values->private.start = value;
    break;
  case WEIR_EVENT_VARIABLE:
    weir_start_variable(inspection, number, value);
    break;
  case WEIR_EVENT_USE:
    if ((uint32_t)value != WEIR_DEFINED)
      weir_use_value(inspection, (uint32_t)value, number, item, (enum weir_sink)(value >> 32));
    break;
  case WEIR_EVENT_IMAGE_WRITE:
    weir_check_image_write(inspection, actor, (const struct weir_transit *)value);
    break;
  case WEIR_EVENT_ASYNC_COPY:
    weir_start_copy(inspection, actor, &((struct weir_transit *)value)->copy);
    break;
  }
}
