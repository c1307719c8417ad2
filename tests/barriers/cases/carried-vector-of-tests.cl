// weir-barriers 1
// rule: The result of comparing vectors is kept across a barrier, in a kernel with sub-groups too.
// options: -cl-std=CL3.0
// needs: defined(__opencl_c_subgroups)
// global: 2
// local: 2
// buffer: int[24] 0..23
// buffer: int[16]
// expect: 0*6 14..23
// scalar: int 5

kernel void test(global const int8 *in, global int8 *out, int bound) {
  int8 above = in[get_global_id(0)] > bound;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)] = above ? in[get_global_id(0) + 1] : 0;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
}
