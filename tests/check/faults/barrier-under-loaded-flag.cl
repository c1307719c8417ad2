// weir-barriers 1
// rule: One work-item loads a condition that differs from its group's.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 1*20 0 1*11

kernel void test(global int *out, global const int *flags) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (flags[FAULTY ? gid : gid - lid])
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: of group 1 waits
  out[gid] = lid;
}
