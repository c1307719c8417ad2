// weir-barriers 1
// rule: A barrier joins the smaller last group of a range that the local size does not divide.
// options: -cl-std=CL2.0
// needs: __OPENCL_C_VERSION__ == 200
// global: 23
// local: 10
// buffer: int[23]
// expect: 9..0:-1 19..10:-1 22 21 20

kernel void test(global int *out) {
  local int ids[10];
  ids[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = ids[get_local_size(0) - 1 - get_local_id(0)];
}
