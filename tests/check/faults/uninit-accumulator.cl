// weir-barriers 1
// rule: A sum in local memory is never set to zero.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// scratch: int[16]

kernel void test(global int *out, local int *sums) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (!FAULTY)
    sums[lid] = 0;
  sums[lid] += gid; // uninit: reads local sums[
  out[gid] = sums[lid];
}
