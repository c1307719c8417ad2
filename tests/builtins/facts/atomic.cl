#include "facts.h"

FACTS(old_atomics_give_the_old_value) {
  CHECK(atomic_sub(OWN(int), INT(5)) == 0 && atomic_min(OWN(uint), UINT(7)) == -5);
  CHECK(atomic_min(OWN(int), INT(-1)) == 7 && atomic_inc(OWN(int)) == -1);
  CHECK(atomic_cmpxchg(OWN(int), 1, 2) == 0 && atomic_cmpxchg(OWN(int), 0, 3) == 0);
  CHECK(atom_add(OWN(long), LONG(1L << 40)) == 3 && *OWN(long) == (1L << 40) + 3);
  CHECK(atomic_xchg(OWN(float) + 2, FLOAT(1.5f)) == 0 && OWN(float)[2] == 1.5f);
}

FACTS(colliding_lanes_all_count) {
  local int tickets, sum;
  int items = get_local_size(0) * get_local_size(1);
  if (get_local_linear_id() == 0)
    tickets = sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&sum, atomic_inc(&tickets));
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(tickets == items && sum == items * (items - 1) / 2);
}

FACTS(c11_atomics) {
  global atomic_float *real = OWN(atomic_float);
  atomic_store_explicit(real, FLOAT(2), memory_order_release, memory_scope_device);
  float expected = 3;
  CHECK(!atomic_compare_exchange_strong(real, &expected, 4.0f) && expected == 2);
  CHECK(atomic_compare_exchange_strong(real, &expected, 4.0f) && atomic_load(real) == 4);

  global atomic_int *whole = OWN(atomic_int) + 1;
  memory_order order = ITEM % 2 ? memory_order_relaxed : memory_order_acq_rel;
  CHECK(atomic_fetch_max_explicit(whole, INT(9), order) == 0 && atomic_exchange(whole, 1) == 9);

  global atomic_flag *flag = OWN(atomic_flag) + 2;
  CHECK(!atomic_flag_test_and_set(flag) && atomic_flag_test_and_set(flag));
  atomic_flag_clear(flag);
  CHECK(!atomic_flag_test_and_set(flag));
}

/* No forward progress is promised, but a lock among a group's work-items must not hang. */
#define TAKE_TURNS(taken)                                                                          \
  local int lock, turns;                                                                           \
  int items = get_local_size(0) * get_local_size(1);                                               \
  if (get_local_linear_id() == 0)                                                                  \
    lock = turns = 0;                                                                              \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  while (!(taken))                                                                                 \
    ;                                                                                              \
  atomic_inc(&turns);                                                                              \
  atomic_xchg(&lock, 0);                                                                           \
  barrier(CLK_LOCAL_MEM_FENCE)

FACTS(a_lock_that_holds_its_owner) {
  TAKE_TURNS(atomic_xchg(&lock, ITEM + 1) == 0);
  CHECK(turns == items);
}

FACTS(a_lock_beside_a_collective) {
  TAKE_TURNS(atomic_cmpxchg(&lock, 0, 1) == 0);
  CHECK(work_group_reduce_add(INT(turns)) == items * items);
}

FACTS(floating_point_atomics) {
  local atomic_float sum;
  local atomic_half most;
  int items = get_local_size(0) * get_local_size(1);
  if (get_local_linear_id() == 0) {
    atomic_init(&sum, 1);
    atomic_store(&most, NAN);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_sub(&sum, FLOAT(0.5));
  atomic_fetch_max(&most, HALF(-1 - (int)get_local_linear_id()));
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(atomic_load(&sum) == 1 - items / 2.0f && atomic_load(&most) == -1);

  global atomic_double *real = OWN(atomic_double);
  CHECK(atomic_fetch_min(real, DOUBLE(-3)) == 0 && atomic_fetch_min(real, DOUBLE(NAN)) == -3);
  CHECK(atomic_fetch_add(real, DOUBLE(1)) == -3 && *OWN(double) == -2);
  global atomic_half *small = OWN(atomic_half) + 5;
  CHECK(atomic_fetch_add(small, HALF(1.5)) == 0 && atomic_exchange(small, 0) == 1.5h);
}
