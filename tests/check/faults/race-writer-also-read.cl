// weir-barriers 1
// rule: The one work-item that writes is also the last of many to read.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[0];
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 15)
    tile[0] = 7; // race: work-item 15 of group 0 writes local tile[0]
}
