/* Allocations that cannot fail, because the compiler ends instead. */
#ifndef WEIR_CHECKED_H
#define WEIR_CHECKED_H

#include "format/owner.h"

/* Reports `reason` and ends the process. It may be called from a signal handler. */
typedef void weir_fatal_handler(const char *reason);

void weir_on_out_of_memory(weir_fatal_handler *handler);
_Noreturn void weir_out_of_memory(void);

/* Returns the result of an allocation, or ends the process if it is NULL. */
void *weir_checked(void *block) __attribute__((returns_nonnull));

/* Zeroed memory, and formatted text, that belong to `owner`. */
void *weir_owned_array(struct weir_owner *owner, size_t count, size_t size);
char *weir_owned_text(struct weir_owner *owner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds an element at the end of an array from malloc. */
#define WEIR_APPEND(array, count, ...)                                                             \
  do {                                                                                             \
    if (((count) & ((count) - 1)) == 0)                                                            \
      (array) = weir_checked(reallocarray((array), 2 * (size_t)(count) + 1, sizeof *(array)));     \
    (array)[(count)++] = (__VA_ARGS__);                                                            \
  } while (0)

#endif
