// weir-barriers 1
// rule: A value that enters a barrier loop from either arm of a divergent branch is kept for each
//   work-item.
// global: 19
// local: 19
// buffer: int[19]
// expect: 0 104 108 6 116 120 12 128 132 18 140 144 24 152 156 30 164 168 36
// scalar: int 3

kernel void test(global int *out, int trips) {
  int lid = get_local_id(0), value;
  if (lid % 3)
    value = 100 + lid;
  else
    value = -lid;
  for (int i = 0; i < trips; i++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    value += lid;
  }
  out[lid] = value;
}
