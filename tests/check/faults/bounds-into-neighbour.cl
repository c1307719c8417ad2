// weir-barriers 1
// rule: An index that lands in another buffer is still out of its own.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 0..31

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  out[gid] = out[gid + (FAULTY ? in - out : 0)]; // bounds: reads global out[
}
