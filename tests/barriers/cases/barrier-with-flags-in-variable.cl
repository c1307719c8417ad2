// weir-barriers 1
// rule: A barrier's flags may come from a variable, also in a build for debugging.
// options: -g -cl-opt-disable
// global: 8
// local: 8
// buffer: int[8]
// expect: 7..0:-1

kernel void test(global int *out) {
  local int ids[8];
  int lid = get_local_id(0), flags = CLK_LOCAL_MEM_FENCE;
  ids[lid] = lid;
  barrier(flags);
  out[lid] = ids[7 - lid];
}
