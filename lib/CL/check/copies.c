/* Follows a group's async copies from their start to their wait.
 *
 * Weir copies at once, but another device may do so at any time in between, and with any work-item.
 * So a copy owns its memory for all that time, whatever barriers there are. */
#include "check/inspection.h"

#include <stdlib.h>

enum {
  /* Any more that are under way at once are not followed. */
  MAX_COPIES = 1024
};

struct weir_async_copy {
  struct weir_async_arguments arguments;
  struct weir_actor first;
  uint32_t number; /* each work-item counts the copies that it starts */
  uint32_t starters;
  uint64_t event;
};

static void note_copy_fault(struct weir_inspection *inspection, enum weir_fault fault,
                            struct weir_actor actor, struct weir_actor other) {
  if (inspection->checks & WEIR_CHECK_BARRIER && !inspection->group.has_split)
    weir_note_fault(inspection,
                    (struct weir_fault_seen){.fault = fault, .actor = actor, .other = other});
}

static void add_copy(struct weir_inspection *inspection, struct weir_async_copy copy) {
  if (!inspection->copies)
    inspection->copies = calloc(MAX_COPIES, sizeof copy);
  inspection->is_out_of_memory |= !inspection->copies;
  if (inspection->copies && inspection->group.copy_count < MAX_COPIES)
    inspection->copies[inspection->group.copy_count++] = copy;
  else
    inspection->group.has_dropped_copies = true;
}

void weir_start_copy(struct weir_inspection *inspection, struct weir_actor actor,
                     struct weir_async_arguments *arguments) {
  struct weir_group_state *group = &inspection->group;
  uint32_t number = ++inspection->items[actor.item].copies;
  uint64_t event = arguments->event ? arguments->event : number;
  if (number > group->copies_started) {
    group->copies_started = number;
    add_copy(inspection, (struct weir_async_copy){*arguments, actor, number, 0, event});
  }
  for (uint32_t i = group->copy_count; i-- > 0 && inspection->copies[i].number >= number;) {
    struct weir_async_copy *copy = &inspection->copies[i];
    if (copy->number != number)
      continue;
    copy->starters++;
    if (memcmp(&copy->arguments, arguments, sizeof *arguments) != 0) {
      note_copy_fault(inspection, WEIR_FAULT_COPY_DIFFERS, copy->first, actor);
      group->has_split = true;
    }
  }
  arguments->event = event;
}

/* If some have returned, the wait's barrier is at fault already. */
static void end_copy(struct weir_inspection *inspection, const struct weir_async_copy *copy) {
  struct weir_group_state *group = &inspection->group;
  if (copy->starters == group->size)
    return;
  struct weir_actor absent = copy->first;
  for (absent.item = 0; absent.item < group->size - 1; absent.item++)
    if (inspection->items[absent.item].copies < copy->number)
      break;
  if (!group->returned)
    note_copy_fault(inspection, WEIR_FAULT_COPY_NOT_BY_ALL, copy->first, absent);
  group->has_split = true;
}

static bool is_under_way(const struct weir_inspection *inspection, uint64_t event) {
  for (uint32_t i = 0; i < inspection->group.copy_count; i++)
    if (inspection->copies[i].event == event)
      return true;
  return inspection->group.has_dropped_copies;
}

/* A wait is a barrier, so all come to one before any comes to the next. The event 0 stands for no
 * copy, as it does when a copy is started. */
static void check_events(struct weir_inspection *inspection, const struct weir_touch *list) {
  struct weir_group_state *group = &inspection->group;
  struct weir_actor actor = {list->site, list->item, group->number};
  bool is_first = ++inspection->items[list->item].waits > group->waits;
  uint64_t hash = 0;
  for (uint64_t at = 0, event; at < list->bytes; at += sizeof event) {
    memcpy(&event, (void *)(list->address + at), sizeof event);
    hash = hash * UINT32_MAX + event;
    if (is_first && event && !is_under_way(inspection, event)) {
      note_copy_fault(inspection, WEIR_FAULT_WAIT_FOR_NOTHING, actor, (struct weir_actor){0});
      group->has_split = true;
    }
  }
  if (is_first) {
    group->waits++;
    group->first_to_wait = actor;
    group->awaited = hash;
  } else if (hash != group->awaited) {
    note_copy_fault(inspection, WEIR_FAULT_WAIT_DIFFERS, group->first_to_wait, actor);
    group->has_split = true;
  }
}

void weir_wait_for_copies(struct weir_inspection *inspection, const struct weir_touch *list) {
  struct weir_group_state *group = &inspection->group;
  check_events(inspection, list);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < group->copy_count; i++) {
    const struct weir_async_copy *copy = &inspection->copies[i];
    bool is_awaited = false;
    /* Those that have left the wait may have started the next copy with the same event. */
    if (copy->number <= inspection->items[list->item].copies)
      for (uint64_t at = 0; at < list->bytes; at += sizeof copy->event)
        is_awaited |= memcmp((void *)(list->address + at), &copy->event, sizeof copy->event) == 0;
    if (is_awaited)
      end_copy(inspection, copy);
    else
      inspection->copies[kept++] = *copy;
  }
  group->copy_count = kept;
}

void weir_end_copies(struct weir_inspection *inspection) {
  for (uint32_t i = 0; i < inspection->group.copy_count; i++)
    note_copy_fault(inspection, WEIR_FAULT_COPY_NOT_AWAITED, inspection->copies[i].first,
                    (struct weir_actor){0});
}

static bool meets(const struct weir_async_arguments *copy, uint64_t start, uint64_t step,
                  const struct weir_touch *touch) {
  /* The first element that ends after the access starts. */
  uint64_t end = start + copy->element_bytes;
  uint64_t index = touch->address < end ? 0 : step ? (touch->address - end) / step + 1 : UINT64_MAX;
  return index < copy->count && start + index * step < touch->address + touch->bytes;
}

/* An access from before the work-item's own start of the copy is for races.c to judge. */
bool weir_disturbs_copy(const struct weir_inspection *inspection, const struct weir_touch *touch,
                        struct weir_fault_seen *race) {
  uint32_t started = inspection->items[touch->item].copies - !!(touch->flags & WEIR_SITE_ASYNC);
  for (uint32_t i = 0; i < inspection->group.copy_count; i++) {
    const struct weir_async_copy *copy = &inspection->copies[i];
    const struct weir_async_arguments *given = &copy->arguments;
    if (copy->number > started)
      break;
    if (meets(given, given->to, given->to_step, touch))
      race->fault = WEIR_FAULT_COPY_WRITES;
    else if (touch->flags & WEIR_SITE_WRITES && meets(given, given->from, given->from_step, touch))
      race->fault = WEIR_FAULT_COPY_READS;
    else
      continue;
    race->other = copy->first;
    return true;
  }
  return false;
}
