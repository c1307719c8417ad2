// weir-barriers 1
// rule: A lock made of relaxed atomic operations orders nothing else.
// options: -cl-std=CL3.0
// global: 64
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  if (lid != 0)
    return;
  global atomic_int *lock = (global atomic_int *)out;
  while (atomic_exchange_explicit(lock, 1, FAULTY ? memory_order_relaxed : memory_order_acquire))
    ;
  out[1] += 3; // race: global out[1]
  atomic_store_explicit(lock, 0, FAULTY ? memory_order_relaxed : memory_order_release);
}
