// weir-barriers 1
// rule: vload4 reads past the end.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 0..31

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  out[gid] = vload4(0, in + min(gid, 28 + FAULTY)).x; // bounds: reads global in[32]
}
