// weir-barriers 1
// rule: A loop runs one element past a private array.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int window[4];
  for (int i = 0; i < 4 + FAULTY; i++)
    window[i] = gid + i; // bounds: writes private window[4]
  out[gid] = window[gid % 4];
}
