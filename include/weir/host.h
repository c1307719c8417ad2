/* What a kernel may ask of its caller. Members are only ever added at the end.
 *
 * A launch's `host`, or any callback in it, may be NULL: printf then prints nothing and gives -1.
 * Callbacks are called from every thread that runs groups. */
#ifndef WEIR_HOST_H
#define WEIR_HOST_H

#include <stdint.h>

enum weir_print_kind {
  WEIR_PRINT_END,
  WEIR_PRINT_INTEGER, /* zero-extended */
  WEIR_PRINT_FLOAT,   /* as the bits of a double */
  WEIR_PRINT_POINTER,
};

/* The type of one argument of printf. It takes one of the call's values for each component. */
struct weir_print_type {
  uint8_t kind; /* enum weir_print_kind */
  uint8_t component_bytes;
  uint8_t components;
};

/* One call of OpenCL C's printf. `types` ends with WEIR_PRINT_END. Gives 0, or -1 on failure. */
typedef int weir_print_callback(void *context, const char *format,
                                const struct weir_print_type *types, const uint64_t *values);

/* For code with checks, which needs both. See <weir/check.h>. `item` is the linear local id.
 * `base` is where `object` lies, and `transit` where the work-item's struct weir_transit does.
 * Gives the address to use. */
typedef uint64_t weir_access_callback(void *context, uint32_t site, uint32_t item, uint64_t address,
                                      uint64_t bytes, uint32_t object, uint64_t base,
                                      uint64_t transit);
typedef void weir_check_callback(void *context, uint32_t event, uint32_t number, uint32_t item,
                                 uint64_t value);

struct weir_host {
  weir_print_callback *print;
  void *print_context;
  weir_access_callback *check_access;
  weir_check_callback *check_event;
  void *check_context;
};

#endif
