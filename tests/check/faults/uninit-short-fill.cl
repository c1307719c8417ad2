// weir-barriers 1
// rule: A group fills less of a tile than it reads.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  if (lid < 16 - FAULTY)
    tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[15 - lid]; // uninit: work-item 0 of group 0 reads local tile[15]
}
