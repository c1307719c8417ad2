// weir-barriers 1
// rule: A vector pointer reads at an offset that only vload4 may.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  if (FAULTY)
    out[gid] = (*(global const int4 *)(in + gid)).w; // access: not aligned to 16 bytes
  else
    out[gid] = vload4(0, in + gid).w;
}
