// weir-barriers 1
// rule: A value loaded before a barrier is not loaded again after it, when memory has changed.
// global: 17
// local: 17
// buffer: int[17] 0..16
// expect: -1*17
// buffer: int[17]
// expect: 516..500:-1

kernel void test(global int *data, global int *out) {
  local int common;
  int lid = get_local_id(0);
  if (lid == 0)
    common = 500;
  barrier(CLK_LOCAL_MEM_FENCE);
  int own = data[16 - lid], shared = common;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  data[lid] = -1;
  if (lid == 0)
    common = -1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[lid] = own + shared;
}
