// weir-barriers 1
// rule: Work-items wait at the barriers of different arms.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if ((FAULTY ? lid : get_group_id(0)) % 2) {
    out[gid] = 1;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits at a barrier that not all reach
  } else {
    out[gid] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
