/* vloadN and vstoreN, as accesses to single elements. */
#ifndef T
#include "builtin.h"

#define LOAD(n, space)                                                                             \
  BUILTIN JOIN(T, n) vload##n(size_t offset, const space T *p) {                                   \
    JOIN(T, n) result;                                                                             \
    p += offset * n;                                                                               \
    UNROLLED for (int i = 0; i < n; i++) result[i] = p[i];                                         \
    return result;                                                                                 \
  }

#define STORE(n, space)                                                                            \
  BUILTIN void vstore##n(JOIN(T, n) data, size_t offset, space T *p) {                             \
    p += offset * n;                                                                               \
    UNROLLED for (int i = 0; i < n; i++) p[i] = data[i];                                           \
  }

#define LOADS(space) FOR_WIDTHS(LOAD, space)
#define STORES(space) FOR_WIDTHS(STORE, space)

#define TEMPLATE "vector_data.cl"
#include "each/scalar.h"
#else

FOR_SPACES(LOADS)
FOR_WRITABLE_SPACES(STORES)

#endif
