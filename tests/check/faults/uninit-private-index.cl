// weir-barriers 1
// rule: An index has no value, which is the fault wherever it points.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int at;
  if (lid < 16 - FAULTY)
    at = lid;
  int shifted = at + 100;      // uninit: reads private at
  out[gid] = in[shifted - 100];// note: address
}
