/* What happens at fork. */
#include "locks.h"
#include "profile/profile.h"
#include "queue/command.h"
#include "scheduler/pool.h"
#include "scheduler/topology.h"

#include <pthread.h>

static void lock_all(void) {
  for (int lock = 0; lock < WEIR_LOCK_COUNT; lock++)
    weir_lock(lock);
}

static void unlock_all(void) {
  for (int lock = 0; lock < WEIR_LOCK_COUNT; lock++)
    weir_unlock(lock);
}

/* A child has none of the workers, and may well bind itself to other CPUs. */
static void start_child(void) {
  weir_forget_pool();
  weir_forget_topology();
  weir_commands_note_fork();
  weir_forget_profile();
  unlock_all();
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(lock_all, unlock_all, start_child);
}
