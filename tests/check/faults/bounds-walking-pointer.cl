// weir-barriers 1
// rule: A pointer walks off the end in a loop with a barrier.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 0..31

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  global const int *next = in + lid;
  for (int i = 0; i < 2 + FAULTY; i++, next += 16) {
    out[gid] += *next; // bounds: reads global in[
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
