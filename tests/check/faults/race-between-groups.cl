// weir-barriers 1
// rule: A barrier does not order different groups.
// global: 32
// local: 16
// buffer: int[64]
// expect: _*64

kernel void test(global int *out) {
  int gid = get_global_id(0);
  out[gid] = gid + 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[32 + gid] = out[gid ^ (FAULTY ? 16 : 8)]; // race: reads global out[
}
