// weir-barriers 1
// rule: The last steps of a reduction count on work-items running in step.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int reach = 8; reach > 0; reach /= 2) {
    if (lid < (FAULTY ? 8 : reach))
      tile[lid] += tile[lid + reach]; // race: local tile[
    if (!FAULTY)
      barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[gid] = lid == 0 ? tile[0] : 0;
}
