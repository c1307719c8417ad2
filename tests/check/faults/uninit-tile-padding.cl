// weir-barriers 1
// rule: A partial tile may be moved whole, but its padding may not be summed.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16], moved[16];
  if (lid < 13)
    tile[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  moved[lid] = 2 * tile[15 - lid]; // uninit: reads local tile[13]
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
  for (int i = 3 - FAULTY; i < 16; i++)
    sum += moved[i];
  out[gid] = sum; // note: stores
}
