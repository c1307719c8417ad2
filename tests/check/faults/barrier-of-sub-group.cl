// weir-barriers 1
// rule: Only some of a sub-group come to its barrier.
// options: -cl-std=CL3.0
// global: 32
// local: 32
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  if (FAULTY ? get_sub_group_local_id() < 3 : get_sub_group_id() == 1)
    sub_group_barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits
  out[lid] = lid;
}
