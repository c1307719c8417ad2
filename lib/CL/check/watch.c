/* Prepares and runs a watched launch, in the order that WEIR_ORDER asks for. */
#include "check/watch.h"

#include "audit/audit.h"
#include "check/inspection.h"
#include "settings.h"

#include <stdlib.h>

bool weir_launches_are_watched(void) {
  return weir_settings()->checks || weir_settings()->order != WEIR_ORDER_NATURAL;
}

/* The order of `count` things, to be freed. */
static uint64_t *arrange(uint64_t count, unsigned short state[3]) {
  enum weir_order order = weir_settings()->order;
  uint64_t *sequence = calloc(count, sizeof *sequence);
  for (uint64_t i = 0; sequence && i < count; i++) {
    uint64_t place = order == WEIR_ORDER_RANDOM ? (uint64_t)(erand48(state) * (double)(i + 1)) : i;
    sequence[i] = sequence[place];
    sequence[place] = order == WEIR_ORDER_REVERSE ? count - 1 - i : i;
  }
  return sequence;
}

static bool arrange_items(const struct weir_launch *launch, uint32_t *order,
                          unsigned short state[3]) {
  uint64_t count = launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
  uint64_t *sequence = arrange(count, state);
  for (uint64_t i = 0; sequence && i < count; i++)
    order[i] = (uint32_t)sequence[i];
  bool is_arranged = sequence != NULL;
  free(sequence);
  return is_arranged;
}

struct run {
  const struct weir_code *code;
  struct weir_launch launch;
  void *local_memory, *private_memory;
  struct weir_inspection *inspection; /* NULL with no checks */
};

static bool run_groups(struct run *run) {
  const struct weir_settings *settings = weir_settings();
  const uint64_t *counts = run->launch.num_groups;
  uint64_t count = counts[0] * counts[1] * counts[2];
  uint64_t seed = settings->order_seed;
  unsigned short state[3] = {(unsigned short)(seed >> 32), (unsigned short)(seed >> 16),
                             (unsigned short)seed};
  bool is_ordered = settings->order != WEIR_ORDER_NATURAL;
  uint32_t item_order[WEIR_MAX_GROUP_SIZE];
  uint64_t *sequence = is_ordered ? arrange(count, state) : NULL;
  bool is_well = sequence || !is_ordered;
  run->launch.item_order = item_order;
  for (uint64_t i = 0; is_well && i < count; i++) {
    uint64_t group = sequence ? sequence[i] : i;
    if (is_ordered && !(is_well = arrange_items(&run->launch, item_order, state)))
      break;
    if (run->inspection)
      weir_start_group(run->inspection, group);
    run->code->run(&run->launch, run->local_memory, run->private_memory, group, group + 1);
    if (run->inspection)
      weir_end_group(run->inspection);
  }
  run->launch.item_order = NULL;
  free(sequence);
  return is_well;
}

bool weir_watch_run(const struct weir_watch *watch, const struct weir_code *code,
                    const struct weir_launch *launch, void *local_memory, void *private_memory) {
  struct run run = {code, *launch, local_memory, private_memory, NULL};
  if (!weir_settings()->checks)
    return run_groups(&run);
  struct weir_inspection inspection = {
      .watch = watch, .launch = launch, .checks = weir_settings()->checks};
  struct weir_host host = launch->host ? *launch->host : (struct weir_host){0};
  host.check_access = weir_on_access;
  host.check_event = weir_on_event;
  host.check_context = &inspection;
  run.launch.host = &host;
  run.inspection = &inspection;
  bool is_well = weir_open_inspection(&inspection, local_memory) && run_groups(&run);
  weir_report_faults(&inspection);
  weir_close_inspection(&inspection);
  is_well &= !inspection.is_out_of_memory;
  if (!is_well)
    weir_record_unchecked(watch->command->record, "there is no room for shadow memory");
  return is_well;
}
