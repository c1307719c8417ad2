// weir-barriers 1
// rule: A barrier that fences only global memory does not order local memory.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[lid] += 1;
  barrier(FAULTY ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[15 - lid]; // race: reads local tile[
}
