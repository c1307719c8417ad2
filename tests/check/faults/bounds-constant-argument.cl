// weir-barriers 1
// rule: A constant buffer is read before its start.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: short[4]

kernel void test(global int *out, constant short *taps) {
  int gid = get_global_id(0);
  out[gid] = taps[gid % 4 - FAULTY]; // bounds: reads constant taps[-1]
}
