// weir-barriers 1
// rule: Work-item 0 writes what the others read, which looks right if it runs first.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0)
    tile[3] = 99;
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[3]; // race: reads local tile[3]
}
