// weir-barriers 1
// rule: A pointer that moves on with each trip round a barrier is kept for each work-item.
// global: 12
// local: 12
// buffer: int[48] 0..47
// buffer: int[12]
// expect: 116..72:-4
// scalar: int 4

kernel void test(global const int *in, global int *out, int tiles) {
  local int tile[12];
  int lid = get_local_id(0), sum = 0;
  in += lid;
  for (int i = 0; i < tiles; i++, in += 12) {
    tile[lid] = *in;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[11 - lid];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[lid] = sum;
}
