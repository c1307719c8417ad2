// weir-barriers 1
// rule: A column runs over into the next row.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[5][4];
  tile[lid / 4][lid % 4 + FAULTY] = gid; // bounds: index 4 of an inner array of 4
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = tile[lid / 4][lid % 4];
}
