/* Helpers for tests that need a process of their own, or that look at their process. */
#ifndef WEIR_TESTS_PROCESS_H
#define WEIR_TESTS_PROCESS_H

#include "support/support.h"

#include <sched.h>

/* Runs `scenario` in a forked child, where a failed assertion or a hang ends the child, and fails
 * unless the child exits with status 0. If the caller has never used OpenCL, the child meets a
 * driver that has read no setting yet. Returns what the child printed, for the caller to free. */
char *test_in_child(void (*scenario)(void));

/* Defines a test whose body runs in a child, and must print nothing. */
#define TEST_IN_CHILD(name)                                                                        \
  static void name##_scenario(void);                                                               \
  TEST(name) {                                                                                     \
    test_silent_child(name##_scenario);                                                            \
  }                                                                                                \
  static void name##_scenario(void)
void test_silent_child(void (*scenario)(void));

/* qemu-user has threads and memory of its own, ignores limits on memory, has no subreapers, and
 * cannot start a thread in the child of a process that has several. */
void test_skip_if_emulated(void);
#define TEST_IN_NATIVE_CHILD(name)                                                                 \
  static void name##_scenario(void);                                                               \
  TEST(name) {                                                                                     \
    test_skip_if_emulated();                                                                       \
    test_silent_child(name##_scenario);                                                            \
  }                                                                                                \
  static void name##_scenario(void)

/* Binds every thread, also a sanitizer's or an emulator's, to the caller's CPU. Returns that. */
cpu_set_t test_bind_process(void);

/* A number from /proc/self/status, such as that of "Threads:" or "VmRSS:" (in KB). */
long test_process_status(const char *label);

/* Whether the test was built with a sanitizer, which has threads and memory of its own. */
bool test_is_sanitized(void);

#endif
