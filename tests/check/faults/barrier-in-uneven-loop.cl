// weir-barriers 1
// rule: Work-items make different numbers of trips round a barrier.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  for (int i = FAULTY ? lid : 0; i < 20; i += 16) {
    out[gid] += i;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits
  }
}
