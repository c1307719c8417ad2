/* Asynchronous copies. Each work-item copies its share at once, and waiting is a barrier. */
#ifndef T
#include "builtin.h"

#define WAIT(space)                                                                                \
  COLLECTIVE void wait_group_events(int count, space event_t *events) {                            \
    __weir_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                    \
  }

WAIT(private)
WAIT(generic)

#define COPY(type, moved, to_space, from_space, to_stride, from_stride)                            \
  BUILTIN __attribute__((noinline)) event_t async_work_group_strided_copy(                         \
      to_space type *to, const from_space type *from, size_t count, size_t stride,                 \
      event_t event) {                                                                             \
    for (size_t done = 0; done < count; done += group_items()) {                                   \
      size_t i = done + __weir_local_linear_id();                                                  \
      if (i < count)                                                                               \
        ((to_space moved *)to)[i * to_stride] = ((const from_space moved *)from)[i * from_stride]; \
    }                                                                                              \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(to_space type *to, const from_space type *from,            \
                                        size_t count, event_t event) {                             \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }

/* `moved` is the type that is copied: a 3-vector goes as a 4-vector. */
#define COPIES(type, moved)                                                                        \
  COPY(type, moved, local, global, 1, stride) COPY(type, moved, global, local, stride, 1)

#define TEMPLATE "async_copy.cl"
#include "each/scalar.h"
#else

COPIES(T, T)
COPIES(JOIN(T, 2), JOIN(T, 2))
COPIES(JOIN(T, 3), JOIN(T, 4))
COPIES(JOIN(T, 4), JOIN(T, 4))
COPIES(JOIN(T, 8), JOIN(T, 8))
COPIES(JOIN(T, 16), JOIN(T, 16))

BUILTIN void prefetch(const global T *p, size_t count) {}

#endif
