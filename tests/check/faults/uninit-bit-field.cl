// weir-barriers 1
// rule: A bit field is used, and only its neighbour has been set.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

#pragma OPENCL EXTENSION __cl_clang_bitfields : enable

kernel void test(global int *out) {
  int gid = get_global_id(0);
  struct {
    uint low : 3, high : 9;
  } bits;
  bits.low = gid; // uninit: reads private bits
  out[gid] = FAULTY ? bits.high : bits.low;
}
