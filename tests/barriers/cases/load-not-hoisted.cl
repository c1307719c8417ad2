// weir-barriers 1
// rule: A load of one address in a loop with barriers is done on every trip.
// global: 7
// local: 7
// buffer: int[7]
// expect: 300*7
// scalar: int 5

kernel void test(global int *out, int trips) {
  local int message;
  int lid = get_local_id(0), sum = 0;
  for (int i = 0; i < trips; i++) {
    if (lid == i)
      message = 10 * lid * lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += message;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[lid] = sum;
}
