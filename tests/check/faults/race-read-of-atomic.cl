// weir-barriers 1
// rule: A plain read is not ordered with other work-items' atomic updates.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&tile[0]);
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 15)
    out[gid] = tile[0]; // race: reads local tile[0]
}
