// weir-barriers 1
// rule: A write far outside is skipped, so the program survives.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  out[gid + FAULTY * (1L << 42)] = 1; // bounds: writes global out[43980465111
}
