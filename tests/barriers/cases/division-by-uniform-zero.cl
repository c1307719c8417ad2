// weir-barriers 1
// rule: Nor does a division trap when the divisor is zero for the whole group, or is a literal
//   zero, or the quotient overflows.
// global: 4
// local: 4
// buffer: long[12]
// expect: _*12
// buffer: int[4]
// expect: 1 2 3 4
// scalar: int 0
// scalar: int -1

kernel void test(global long *quotients, global int *out, int zero, int minus_one) {
  int lid = get_local_id(0);
  quotients[lid] = (long)lid / zero + 7 % zero;
  quotients[4 + lid] = (INT_MIN + zero) / minus_one;
  if (lid & 1)
    quotients[8 + lid] = lid / 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = lid + 1;
}
