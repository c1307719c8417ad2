// weir-barriers 1
// rule: A word may be filled byte by byte, but must be full before it is stored.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  uint word;
  for (int i = 0; i < 4 - FAULTY; i++)
    word = (word & ~(255u << 8 * i)) | gid << 8 * i; // uninit: reads private word
  out[gid] = word;                                   // note: stores
}
