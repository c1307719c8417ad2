// weir-barriers 1
// rule: A halo's column is taken from the row before.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[4][4];
  (&tile[0][0])[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[2][lid % 2 - FAULTY]; // bounds: index -1 of an inner array of 4
}
