// weir-barriers 1
// rule: An exchange may give a variable its first value, as long as the old one is not used.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  local int count;
  local float scale;
  if (get_local_id(0) == 0) {
    atomic_xchg(&scale, 2.0f);
    if (FAULTY)
      out[gid] = atomic_xchg(&count, 3); // uninit: atomically updates local count
    else
      atomic_xchg(&count, 3);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] += count * scale;
}
