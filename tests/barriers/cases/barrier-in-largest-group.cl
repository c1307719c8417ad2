// weir-barriers 1
// rule: A barrier joins a group of 4096.
// global: 4096
// local: 4096
// buffer: int[4096]
// expect: 4095..0:-1

kernel void test(global int *out) {
  local short ids[4096];
  int lid = get_local_id(0);
  ids[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = ids[4095 - lid];
}
