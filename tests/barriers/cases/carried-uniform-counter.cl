// weir-barriers 1
// rule: A counter that is the same for all work-items moves once a trip, however large the group.
// global: 200
// local: 100
// buffer: int[200]
// expect: 406*200
// scalar: int 4

kernel void test(global int *out, int trips) {
  int count = 0;
  while (count < trips) {
    out[get_global_id(0)] += count++;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  out[get_global_id(0)] += 100 * count;
}
