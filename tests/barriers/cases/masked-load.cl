// weir-barriers 1
// rule: A work-item that does not take a branch does not load from the wild address it has there.
// global: 20
// local: 20
// buffer: int[20] 100..119
// buffer: long[20] 0 1099511627776 1099511627776 3 1099511627776 1099511627776 6 1099511627776
//   1099511627776 9 1099511627776 1099511627776 12 1099511627776 1099511627776 15 1099511627776
//   1099511627776 18 1099511627776
// buffer: int[20]
// expect: 100 -1 -1 103 -1 -1 106 -1 -1 109 -1 -1 112 -1 -1 115 -1 -1 118 -1

kernel void test(global const int *in, global const long *indices, global int *out) {
  long index = indices[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = index < 20 ? in[index] : -1;
}
