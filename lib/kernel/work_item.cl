/* Work-item functions, barriers and fences. */
#include "builtin.h"

#define QUERY(name)                                                                                \
  BUILTIN size_t get_##name(uint dimension) {                                                      \
    return __weir_##name(dimension);                                                               \
  }

QUERY(local_id)
QUERY(global_id)
QUERY(group_id)
QUERY(local_size)
QUERY(enqueued_local_size)
QUERY(global_size)
QUERY(global_offset)
QUERY(num_groups)

BUILTIN uint get_work_dim(void) {
  return __weir_work_dim();
}

BUILTIN size_t get_local_linear_id(void) {
  return __weir_local_linear_id();
}

HELPER size_t global_index(uint dimension) {
  return __weir_global_id(dimension) - __weir_global_offset(dimension);
}

BUILTIN size_t get_global_linear_id(void) {
  size_t row = global_index(2) * __weir_global_size(1) + global_index(1);
  return row * __weir_global_size(0) + global_index(0);
}

COLLECTIVE void barrier(cl_mem_fence_flags flags) {
  __weir_barrier(flags);
}

COLLECTIVE void work_group_barrier(cl_mem_fence_flags flags) {
  __weir_barrier(flags);
}

COLLECTIVE void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  fence_for_scope(flags, scope, __ATOMIC_RELEASE);
  __weir_barrier(flags);
  fence_for_scope(flags, scope, __ATOMIC_ACQUIRE);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  if (order == memory_order_seq_cst && reaches_other_threads(flags, scope))
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  else if (order != memory_order_relaxed)
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

/* Kernels written for GPUs use these between groups, so they order memory for the whole device. */
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
}
