// weir-barriers 1
// rule: A sub-group's barrier orders its own work-items only.
// options: -cl-std=CL3.0
// global: 32
// local: 32
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  local int tile[32];
  tile[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[lid] = lid + 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = tile[lid ^ (FAULTY ? get_max_sub_group_size() : 1)]; // race: reads local tile[
}
