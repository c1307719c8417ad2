/* The process-wide locks, and what happens at fork. */
#include "locks.h"

#include "scheduler/pool.h"
#include "scheduler/topology.h"

#include <pthread.h>

static pthread_mutex_t mutexes[WEIR_LOCK_COUNT];

void weir_lock(enum weir_lock lock) {
  pthread_mutex_lock(&mutexes[lock]);
}

void weir_unlock(enum weir_lock lock) {
  pthread_mutex_unlock(&mutexes[lock]);
}

static void lock_all(void) {
  for (int lock = 0; lock < WEIR_LOCK_COUNT; lock++)
    pthread_mutex_lock(&mutexes[lock]);
}

static void unlock_all(void) {
  for (int lock = 0; lock < WEIR_LOCK_COUNT; lock++)
    pthread_mutex_unlock(&mutexes[lock]);
}

/* A child has none of the workers, and may well bind itself to other CPUs. */
static void start_child(void) {
  weir_forget_pool();
  weir_forget_topology();
  unlock_all();
}

__attribute__((constructor)) static void set_up_locks(void) {
  for (int lock = 0; lock < WEIR_LOCK_COUNT; lock++)
    pthread_mutex_init(&mutexes[lock], NULL);
  pthread_atfork(lock_all, unlock_all, start_child);
}
