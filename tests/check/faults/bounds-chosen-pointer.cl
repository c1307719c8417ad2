// weir-barriers 1
// rule: A pointer is held to the bounds of whichever buffer it was chosen from.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[4]
// buffer: int[32]

kernel void test(global int *out, global const int *small, global const int *large) {
  int lid = get_local_id(0), gid = get_global_id(0);
  global const int *from = lid % 2 ? small : large;
  out[gid] = from[gid % (FAULTY ? 5 : 4)]; // bounds: reads global small[4]
}
