// weir-barriers 1
// rule: A private sum is never set to zero.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  int sum;
  if (!FAULTY)
    sum = 0;
  for (int i = 0; i < 2; i++)
    sum += in[2 * gid + i]; // uninit: reads private sum, which
  out[gid] = sum;           // note: stores
}
