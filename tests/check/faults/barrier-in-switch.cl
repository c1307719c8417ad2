// weir-barriers 1
// rule: The cases of a switch on the id hold different barriers.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  switch ((FAULTY ? lid : gid - lid) % 3) {
  case 0:
    barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits
    out[gid] = 1;
    break;
  default:
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
