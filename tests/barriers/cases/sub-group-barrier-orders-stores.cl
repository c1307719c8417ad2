// weir-barriers 1
// rule: A store after a sub-group barrier overwrites a neighbour's store before it.
// basis: weir
// options: -cl-std=CL3.0
// needs: defined(__opencl_c_subgroups)
// global: 4
// local: 4
// buffer: int[4] 0..3
// buffer: int[5]
// expect: 1 2*4

kernel void test(global const int *index, global int *out) {
  int i = index[get_local_id(0)];
  out[i] = 1;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[i + 1] = 2;
}
