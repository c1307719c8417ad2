// weir-barriers 1
// rule: The 0 that a read out of bounds gives is not reported again.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  int count = in[gid + 32 + FAULTY]; // bounds: reads global in[64]
  out[gid] = in[64 / count] + in[count - 32];
}
