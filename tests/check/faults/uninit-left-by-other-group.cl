// weir-barriers 1
// rule: What an earlier group left in local memory does not count.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  if (gid < 16 || !FAULTY)
    tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[lid]; // uninit: of group 1 reads local tile[
}
