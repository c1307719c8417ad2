/* Keeps the process's topology. */
#include "scheduler/topology.h"

#include "cancellation.h"
#include "locks.h"
#include "settings.h"

#include <stdatomic.h>

static struct weir_topology *_Atomic current;

const struct weir_topology *weir_topology(void) {
  if (!atomic_load(&current)) {
    WEIR_DEFER_CANCELLATION();
    unsigned threads = weir_settings()->threads;
    weir_lock(WEIR_LOCK_TOPOLOGY);
    if (!atomic_load(&current))
      atomic_store(&current, weir_place_units(threads, ""));
    weir_unlock(WEIR_LOCK_TOPOLOGY);
  }
  return atomic_load(&current);
}

void weir_forget_topology(void) {
  atomic_store(&current, NULL);
}
