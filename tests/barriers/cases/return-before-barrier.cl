// weir-barriers 1
// rule: A work-item that has returned counts as arrived at later barriers, and does nothing more.
// basis: weir
// global: 32
// local: 16
// buffer: int[32] -1*32
// expect: 15..0:-1 20..16:-1 -1*11
// scalar: int 21

kernel void test(global int *out, int n) {
  local int ids[16];
  int lid = get_local_id(0), gid = get_global_id(0);
  if (gid >= n)
    return;
  ids[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = ids[min(16, n - (gid - lid)) - 1 - lid];
}
