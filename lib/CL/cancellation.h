/* No OpenCL call is a cancellation point: a thread that ended in one would keep its locks. */
#ifndef WEIR_CANCELLATION_H
#define WEIR_CANCELLATION_H

#include <pthread.h>

static inline int weir_disable_cancellation(void) {
  int state = PTHREAD_CANCEL_ENABLE;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  return state;
}

static inline void weir_restore_cancellation(const int *state) {
  pthread_setcancelstate(*state, NULL);
}

/* Until the end of the block. For code that reads, writes, sleeps, or calls the application. */
#define WEIR_DEFER_CANCELLATION()                                                                  \
  __attribute__((cleanup(weir_restore_cancellation), unused)) const int cancellation =             \
      weir_disable_cancellation()

#endif
