// weir-barriers 1
// rule: Groups of one work-item each have local memory of their own.
// global: 37
// local: 1
// buffer: int[37]
// expect: 0..108:3
// scalar: int 3

kernel void test(global int *out, int trips) {
  local int sums[4];
  int gid = get_global_id(0);
  sums[gid % 4] = 0;
  for (int i = 0; i < trips; i++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[gid % 4] += gid;
  }
  out[gid] = sums[gid % 4];
}
