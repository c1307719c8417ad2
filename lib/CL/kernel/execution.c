/* Runs ranges of groups, and learns how long a kernel takes. */
#include "kernel/execution.h"

#include "scheduler/thread.h"

#include <stdlib.h>
#include <weir/range.h>

enum {
  PICOSECONDS_PER_NS = 1000
};

/* A thread's scratch memory is: padding, local memory, padding, private memory, padding. */
static void run_groups(struct weir_command *command, uint64_t first, uint64_t end) {
  const struct weir_execution *execution = command->payload;
  const struct weir_launch *launch = &execution->launch;
  size_t private_start = WEIR_MEMORY_PADDING + weir_padded(launch->local_bytes);
  size_t bytes = private_start + weir_padded(launch->private_bytes);
  char *scratch = weir_scratch(bytes);
  if (!scratch) {
    atomic_store(&command->error,
                 WEIR_FAIL(CL_OUT_OF_RESOURCES, "there is no room for a group's private memory"));
    if (command->record)
      weir_record_unchecked(command->record, "there is no room for its private memory");
    return;
  }
  struct weir_float_state callers;
  weir_enter_default_float_mode(&callers);
  char *local = scratch + WEIR_MEMORY_PADDING;
  weir_touch_padding(launch, local);
  if (!execution->watch)
    execution->code->run(launch, local, scratch + private_start, first, end);
  else if (!weir_watch_run(execution->watch, execution->code, launch, local,
                           scratch + private_start))
    atomic_store(&command->error, WEIR_NO_MEMORY());
  if (weir_ran_too_deep(execution->code, local))
    atomic_store(&command->error,
                 WEIR_FAIL(CL_OUT_OF_RESOURCES, "recursion took over %d bytes of stack",
                           WEIR_MAX_RECURSION_BYTES));
  weir_restore_float_state(&callers);
}

uint64_t weir_expected_ns(const struct weir_routine *routine, uint64_t items) {
  uint64_t each = atomic_load_explicit(&routine->item_picoseconds, memory_order_relaxed);
  uint64_t all = 0;
  if (!each || __builtin_mul_overflow(each, items, &all))
    return WEIR_UNKNOWN_NS;
  return all / PICOSECONDS_PER_NS;
}

/* A long launch that was taken for a short one starts late and on a single thread, which is the
 * dearer mistake. So the estimate rises at once, and falls by steps. */
static void learn(const struct weir_execution *execution, uint64_t busy_ns) {
  _Atomic uint64_t *estimate = &execution->routine->item_picoseconds;
  uint64_t before = atomic_load_explicit(estimate, memory_order_relaxed);
  uint64_t seen = busy_ns * PICOSECONDS_PER_NS / execution->items + 1;
  atomic_store_explicit(estimate, seen > before ? seen : before - (before - seen) / 4,
                        memory_order_relaxed);
  if (!atomic_load(&execution->choice->is_final))
    atomic_fetch_sub(&execution->choice->budget_ns, (int64_t)busy_ns);
}

static void end_launch(struct weir_command *command) {
  struct weir_execution *execution = command->payload;
  free(execution->watch);
  uint64_t busy_ns = atomic_load_explicit(&command->work.busy_ns, memory_order_relaxed);
  if (busy_ns)
    learn(execution, busy_ns);
}

const struct weir_action weir_kernel_action = {
    .run = run_groups, .end = end_launch, .describe = weir_describe_launch};
