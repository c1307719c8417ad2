// weir-barriers 1
// rule: A pointer to a private variable still points at the work-item's own after a barrier.
// global: 17
// local: 17
// buffer: int[17]
// expect: 50 51002 2054 53006 4058 55010 6062 57014 8066 59018 10070 61022 12074 63026 14078 65030
//   16082

kernel void test(global int *out) {
  int lid = get_local_id(0), a = lid, b = 2 * lid;
  int *choices[2] = {&b, &a};
  int *chosen = choices[lid & 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  *chosen += 50;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = a * 1000 + b;
}
