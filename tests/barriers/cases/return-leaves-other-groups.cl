// weir-barriers 1
// rule: Who has returned in one group has no bearing on the next.
// basis: weir
// global: 96
// local: 6
// buffer: int[96]
// expect: 0 1*6 0 1*6 0 1*6 0 1*6 0 1*6 0 0 1*6 0 1*6 0 1*6 0 1*6 0 1*6 0 0 1*6 0 1*6 0 1*6 0 1 1

kernel void test(global int *out) {
  if (get_local_id(0) == get_group_id(0) % 6)
    return;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] += 1;
}
