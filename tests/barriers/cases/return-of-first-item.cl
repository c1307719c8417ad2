// weir-barriers 1
// rule: The group goes on, with its uniform values, when its first work-items have returned.
// basis: weir
// global: 20
// local: 20
// buffer: int[20]
// expect: 0*17 402 408 414
// scalar: int 17
// scalar: int 3

kernel void test(global int *out, int first, int trips) {
  int lid = get_local_id(0), i = 0, sum = 0;
  if (lid < first)
    return;
  while (i < trips) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += ++i * lid;
  }
  out[lid] = sum + 100 * i;
}
