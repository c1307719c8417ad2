// weir-barriers 1
// rule: A barrier that fences only local memory does not order global memory.
// global: 32
// local: 16
// buffer: int[64]
// expect: _*64

kernel void test(global int *out) {
  int gid = get_global_id(0);
  out[gid] = gid + 1;
  barrier(FAULTY ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
  out[32 + gid] = out[gid ^ 1]; // race: reads global out[
}
