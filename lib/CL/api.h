/* What every entry point shares: Khronos' declarations, and the way a call fails.
 *
 * Entry points carry their names from the specification. They are hidden symbols, which the loader
 * reaches through the dispatch table. */
#ifndef WEIR_API_H
#define WEIR_API_H

#include "khronos.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEIR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The entry point that this thread is in, for WEIR_DEBUG's line. */
extern _Thread_local const char *weir_current_call;
#define WEIR_ENTER() (weir_current_call = __func__)

/* Prints why the current call fails, under WEIR_DEBUG. */
void weir_explain_failure(const char *code, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

/* Yields the error `code`. The rest is the reason, as for printf. */
#define WEIR_FAIL(code, ...) (weir_explain_failure(#code, __VA_ARGS__), (code))
#define WEIR_NO_MEMORY() WEIR_FAIL(CL_OUT_OF_HOST_MEMORY, "an allocation failed")

/* Returns `code` from the calling function unless `condition` holds. */
#define WEIR_REQUIRE(condition, code, ...)                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      weir_explain_failure(#code, __VA_ARGS__);                                                    \
      return (code);                                                                               \
    }                                                                                              \
  } while (0)

/* For a rule of the specification that Weir does not enforce, since programs count on that. */
#define WEIR_TOLERATE(condition, code, ...)                                                        \
  ((condition) ? (void)0 : weir_explain_failure("accepted, but should be " #code, __VA_ARGS__))

/* Returns the error of `call`, if it has one, from the calling function. */
#define WEIR_TRY(call)                                                                             \
  do {                                                                                             \
    cl_int failure = (call);                                                                       \
    if (failure != CL_SUCCESS)                                                                     \
      return failure;                                                                              \
  } while (0)

static inline void weir_set_error(cl_int *errcode_ret, cl_int error) {
  if (errcode_ret)
    *errcode_ret = error;
}

/* Khronos' loader takes every table to be as long as its own. */
extern const struct weir_dispatch_table {
  cl_icd_dispatch declared;
#ifndef CL_API_SUFFIX__VERSION_3_1
  void *clGetKernelSuggestedLocalWorkSize;
#endif
} weir_dispatch;

#endif
