// weir-barriers 1
// rule: A pointer has no value, which is the fault and not where it leads.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  global const int *row;
  if (lid < 16 - FAULTY)
    row = in + lid;
  out[gid] = row[1]; // uninit: reads private row
}
