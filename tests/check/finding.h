/* Tests whose scenario must give exactly one finding, in a kernel called `test`. */
#ifndef WEIR_TESTS_FINDING_H
#define WEIR_TESTS_FINDING_H

#include "support/process.h"

#include <stdlib.h>
#include <string.h>

static inline void assert_finding(void (*scenario)(void), const char *words) {
  char *output = test_in_child(scenario);
  const char *first = strstr(output, "in kernel 'test', ");
  if (!first || strstr(first + 1, "in kernel 'test', ") || !strstr(output, words))
    fail_msg("expected one finding with '%s', and got:\n%s", words, output);
  free(output);
}

#define FINDING(name, words)                                                                       \
  static void name##_scenario(void);                                                               \
  TEST(name) {                                                                                     \
    assert_finding(name##_scenario, words);                                                        \
  }                                                                                                \
  static void name##_scenario(void)

#endif
