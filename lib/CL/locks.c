/* The process-wide locks. */
#include "locks.h"

#include <pthread.h>

static pthread_mutex_t mutexes[WEIR_LOCK_COUNT];

void weir_lock(enum weir_lock lock) {
  pthread_mutex_lock(&mutexes[lock]);
}

void weir_unlock(enum weir_lock lock) {
  pthread_mutex_unlock(&mutexes[lock]);
}

__attribute__((constructor)) static void set_up_locks(void) {
  for (int lock = 0; lock < WEIR_LOCK_COUNT; lock++)
    pthread_mutex_init(&mutexes[lock], NULL);
}
