/* The loads and stores of halves. The aligned forms give a 3-vector the room of four. */
#ifndef T
#include "half.h"

#define ALIGNED(n) (n == 3 ? 4 : n)

#define LOAD_AS(name, n, stride, space)                                                            \
  BUILTIN float##n name(size_t offset, const space half *p) {                                      \
    const space ushort *bits = (const space ushort *)p + offset * stride;                          \
    float##n result;                                                                               \
    UNROLLED for (int i = 0; i < n; i++) result[i] = from_half(bits[i]);                           \
    return result;                                                                                 \
  }

#define LOAD(n, space)                                                                             \
  LOAD_AS(vload_half##n, n, n, space) LOAD_AS(vloada_half##n, n, ALIGNED(n), space)

#define LOADS(space)                                                                               \
  BUILTIN float vload_half(size_t offset, const space half *p) {                                   \
    return from_half(((const space ushort *)p)[offset]);                                           \
  }                                                                                                \
  FOR_WIDTHS(LOAD, space)

FOR_SPACES(LOADS)

#define STORE(n, space, suffix, rounding)                                                          \
  BUILTIN void vstore_half##n##suffix(JOIN(T, n) data, size_t offset, space half *p) {             \
    store_halves(data, (space ushort *)p + offset * n, rounding);                                  \
  }                                                                                                \
  BUILTIN void vstorea_half##n##suffix(JOIN(T, n) data, size_t offset, space half *p) {            \
    store_halves(data, (space ushort *)p + offset * ALIGNED(n), rounding);                         \
  }

#define ROUNDED_STORES(space, suffix, rounding)                                                    \
  BUILTIN void vstore_half##suffix(T data, size_t offset, space half *p) {                         \
    ((space ushort *)p)[offset] = to_half(data, rounding);                                         \
  }                                                                                                \
  FOR_WIDTHS(STORE, space, suffix, rounding)

#define STORE_HALVES(n, space)                                                                     \
  SHARED void store_halves(JOIN(T, n) data, space ushort *bits, enum rounding rounding) {          \
    UNROLLED for (int i = 0; i < n; i++) bits[i] = to_half(data[i], rounding);                     \
  }

#define STORES(space)                                                                              \
  FOR_WIDTHS(STORE_HALVES, space) FOR_ROUNDINGS(ROUNDED_STORES, space, TO_NEAREST)

#define TEMPLATE "half_data.cl"
#include "each/real.h"
#else

FOR_WRITABLE_SPACES(STORES)

#endif
