// weir-barriers 1
// rule: A loop with a barrier and no other way out ends when its last work-item has returned.
// basis: weir
// global: 13
// local: 13
// buffer: int[13]
// expect: 1 6 4 2 7 5 3 1 6 4 2 7 5

kernel void test(global int *out) {
  int lid = get_local_id(0);
  for (int trip = 0;; trip++) {
    out[lid]++;
    if (trip == lid * 5 % 7)
      return;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
