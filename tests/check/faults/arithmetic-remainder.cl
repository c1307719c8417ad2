// weir-barriers 1
// rule: A remainder by zero becomes an index.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  uint buckets = in[lid] + !FAULTY;
  uint bucket = 70 % buckets; // arithmetic: divides by zero
  out[gid] = in[bucket];      // note: address
}
