// weir-barriers 1
// rule: A neighbour's slot is read with no barrier after its write.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = gid;
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[15 - lid]; // race: reads local tile[
}
