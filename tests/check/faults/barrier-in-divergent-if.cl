// weir-barriers 1
// rule: Only some work-items come to a barrier.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (lid < (FAULTY ? 8 : 16))
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits at a barrier that not all reach
  out[gid] = lid;
}
