// weir-barriers 1
// rule: A union is read wider than it was written.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  union {
    uchar bytes[4];
    uint word;
  } both;
  both.bytes[0] = gid;
  uint word = both.word; // uninit: reads private both
  out[gid] = FAULTY ? word : word & 255;
}
