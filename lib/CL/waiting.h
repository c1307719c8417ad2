/* The clock, and the two ways to wait: spinning, and sleeping on a word. */
#ifndef WEIR_WAITING_H
#define WEIR_WAITING_H

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* An idle thread spins this long before it sleeps: several times what waking it would take. */
enum {
  WEIR_SPIN_NS = 200000
};

static inline uint64_t weir_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline void weir_relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

/* Sleeps while *word is `seen`, at most for `timeout` unless that is NULL. May return early. */
static inline void weir_sleep_on(atomic_int *word, int seen, const struct timespec *timeout) {
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, timeout, NULL, 0);
}

static inline void weir_wake_sleepers(atomic_int *word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

#endif
