// weir-barriers 1
// rule: A work-item skips one trip's barrier.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  for (int i = 0; i < 4; i++) {
    if (i == (FAULTY ? lid : 2))
      continue;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits
    out[gid] += i;
  }
}
