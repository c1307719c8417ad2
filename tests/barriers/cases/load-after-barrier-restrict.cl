// weir-barriers 1
// rule: A load after a barrier sees a neighbour's write before it, also through a restrict pointer.
// global: 9
// local: 9
// buffer: int[9] 0..8
// expect: 108 100..107
// buffer: int[9]
// expect: 108 1100..8107:1001

kernel void test(global int *restrict data, global int *restrict out) {
  int lid = get_local_id(0), before = data[lid];
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[(lid + 1) % 9] = 100 + lid;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[lid] = before * 1000 + data[lid];
}
