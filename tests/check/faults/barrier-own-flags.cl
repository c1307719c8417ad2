// weir-barriers 1
// rule: All work-items must give a barrier the same flags.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  local int tile[16];
  tile[lid] = lid;
  cl_mem_fence_flags flags = FAULTY && lid == 3 ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE;
  barrier(flags); // barrier: others give different flags
  out[get_global_id(0)] = tile[15 - lid];
}
