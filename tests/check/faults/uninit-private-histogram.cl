// weir-barriers 1
// rule: A private histogram is cleared only in part.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int bins[8];
  for (int i = 0; i < 8 - FAULTY; i++)
    bins[i] = 0;
  for (int i = 0; i < 8; i++)
    bins[in[gid + i] % 8]++; // uninit: reads private bins[7]
  out[gid] = bins[lid % 8];  // note: stores
}
