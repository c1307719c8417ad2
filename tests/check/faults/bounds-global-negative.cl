// weir-barriers 1
// rule: A stencil reads before the first element.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 0..31

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  out[gid] = gid > 0 || FAULTY ? in[gid - 1] : 0; // bounds: reads global in[-1], before the start
}
