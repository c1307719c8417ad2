/* The oracle's work-group and sub-group functions, over uint. */
#include "oracle.h"

static uint64_t result_for(struct machine *machine, const struct statement *call,
                           const uint64_t *values, unsigned own, unsigned count) {
  if (call->number == SHUFFLE) {
    uint64_t from = evaluate(machine, call->condition, 0);
    if (from >= count)
      note_flaw(machine, (struct flaw){.kind = FLAW_STATEMENT});
    return from < count ? values[from] : 0;
  }
  uint64_t result = call->operation == MINIMUM ? UINT32_MAX : 0;
  unsigned end = call->number == REDUCE ? count : own + (call->number == SCAN_INCLUSIVE);
  for (unsigned i = 0; i < end; i++)
    calculate(call->operation, scalar(UINT), result, values[i], &result);
  return result;
}

void run_collective(struct machine *machine, struct item *items, unsigned count) {
  const struct statement *call = items->at;
  uint64_t values[MAX_GROUP] = {0};
  for (unsigned i = 0; i < count; i++) {
    machine->item = &items[i];
    values[i] = evaluate(machine, call->value, 0);
  }
  for (unsigned i = 0; i < count; i++) {
    machine->item = &items[i];
    access_cell(machine, call->place, 0, WRITE, result_for(machine, call, values, i, count));
  }
}
