// weir-barriers 1
// rule: Work-items count in local bins without an atomic operation.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (FAULTY)
    tile[lid % 4]++; // race: local tile[
  else
    atomic_inc(&tile[lid % 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[lid];
}
