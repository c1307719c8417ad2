// weir-barriers 1
// rule: Work-items may return on different trips of a loop with a barrier, and what they wrote is
//   seen.
// basis: weir
// global: 64
// local: 32
// buffer: int[2]
// expect: 496 1520

kernel void test(global int *out) {
  local int sums[32];
  int lid = get_local_id(0);
  sums[lid] = get_global_id(0);
  for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    if (lid >= reach)
      return;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lid] += sums[lid + reach];
  }
  out[get_group_id(0)] = sums[0];
}
