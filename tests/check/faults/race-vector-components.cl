// weir-barriers 1
// rule: Different components of a vector do not race, but the whole vector does.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int2 pairs[8];
  if (lid < 8)
    pairs[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid % 2)
    pairs[lid / 2].y = lid;
  else if (!FAULTY)
    pairs[lid / 2].x += lid;
  else
    pairs[lid / 2] = (int2)(lid + 50); // race: writes local pairs[
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = pairs[lid / 2].x;
}
