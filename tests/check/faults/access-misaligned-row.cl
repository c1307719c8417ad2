// weir-barriers 1
// rule: A padded tile's rows are read as vectors.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[4][FAULTY ? 5 : 8] __attribute__((aligned(16)));
  tile[lid / 4][lid % 4] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  local int4 *row = (local int4 *)tile[lid % 4];
  int4 values = *row; // access: reads local tile[1][0]
  out[gid] = values.x + values.w;
}
