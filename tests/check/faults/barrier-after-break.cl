// weir-barriers 1
// rule: A work-item breaks out of a loop with a barrier, and waits at a later one.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  for (int i = 0; i < 3; i++) {
    if (i == 1 && (!FAULTY || lid == 5))
      break;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = lid;
}
