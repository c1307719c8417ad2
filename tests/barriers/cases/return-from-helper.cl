// weir-barriers 1
// rule: A helper's early return skips its barrier; if the kernel then ends, that work-item counts
//   as arrived.
// basis: weir
// global: 10
// local: 10
// buffer: int[10]
// expect: 2 0 4 0 6 0 8 0*3

__attribute__((noinline)) void exchange(global int *out, local int *ids, int lid) {
  if (lid % 2)
    return;
  ids[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = ids[(lid + 2) % 10];
}

kernel void test(global int *out) {
  local int ids[10];
  exchange(out, ids, get_local_id(0));
}
