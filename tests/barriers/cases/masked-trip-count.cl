// weir-barriers 1
// rule: A work-item that skips a loop does not divide by its step, which is 0, to count the trips.
// global: 32
// local: 32
// buffer: int[768] 0..767
// buffer: int[32] 0 1 3 7 0 1 3 7 0 1 3 7 0 1 3 7 0 1 3 7 0 1 3 7 0 1 3 7 0 1 3 7
// buffer: int[32]
// expect: 190 670 1148 1603 2110 2590 3068 3523 4030 4510 4988 5443 5950 6430 6908 7363 7870
//   8350 8828 9283 9790 10270 10748 11203 11710 12190 12668 13123 13630 14110 14588
//   15043
// scalar: int 20

kernel void test(global const int *rows, global const int *flags, global int *out, int length) {
  int gid = get_global_id(0), sum = 0;
  for (int i = 0; i < length; i++)
    sum += rows[gid * 24 + i];
  int set = flags[gid];
  if (set) {
    int stride = popcount(set);
#pragma unroll 4
    for (int i = 0; i < length; i += stride)
      sum ^= i;
  }
  out[gid] = sum;
}
