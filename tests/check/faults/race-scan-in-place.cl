// weir-barriers 1
// rule: A scan reads and writes in one step.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int reach = 1; reach < 16; reach *= 2) {
    int before = lid >= reach ? tile[lid - reach] : 0;
    if (!FAULTY)
      barrier(CLK_LOCAL_MEM_FENCE);
    tile[lid] += before; // race: writes local tile[
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[gid] = tile[lid];
}
