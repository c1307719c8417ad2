// weir-barriers 1
// rule: The corner of a halo is never loaded.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[18];
  tile[lid + 1] = gid;
  if (lid == 0)
    tile[0] = 0;
  if (lid == 15 && !FAULTY)
    tile[17] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[lid] + tile[lid + 2]; // uninit: reads local tile[17]
}
