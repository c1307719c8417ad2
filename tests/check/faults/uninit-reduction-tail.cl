// weir-barriers 1
// rule: A reduction over a partial tile is reported at its first read.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int part[16];
  if (lid < 11 || !FAULTY)
    part[lid] = gid;
  for (int reach = 8; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < reach)
      part[lid] += part[lid + reach]; // uninit: reads local part[
  }
  if (lid == 0)
    out[gid] = part[0]; // note: stores
}
