// weir-barriers 1
// rule: A work-item that does not take a branch does not trap on the division there, by zero or of
//   INT_MIN by -1.
// global: 16
// local: 16
// buffer: int[16] 0 1 -1 7 0 -1 3 0 0 1 -1 7 0 -1 3 0
// buffer: int[16]
// expect: 5 -2147483648 5 -306783378 5 5 -715827882 5 5 -2147483648 5 -306783378 5 5 -715827882 5

kernel void test(global const int *divisors, global int *out) {
  int lid = get_local_id(0), divisor = divisors[lid], value = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (divisor > 0)
    value = INT_MIN / divisor;
  out[lid] = value;
}
