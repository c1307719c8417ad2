// weir-barriers 1
// rule: A barrier is missing only on a loop's back edge.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// scalar: int 2

kernel void test(global int *out, int trips) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  for (int i = 0; i < trips; i++) {
    tile[lid] = gid + i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[gid] += tile[(lid + 1) % 16]; // race: reads local tile[
    if (!FAULTY)
      barrier(CLK_LOCAL_MEM_FENCE);
  }
}
