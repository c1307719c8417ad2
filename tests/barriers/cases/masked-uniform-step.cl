// weir-barriers 1
// rule: A group that skips a loop does not divide by its step, which is 0 for all, to count the trips.
// global: 2
// local: 2
// buffer: uint[2] 7 7
// expect: 1 0
// buffer: uint[1] 0
// scalar: int 5

kernel void test(global uint *out, global const uint *in, int chunk) {
  long gid = get_global_id(0);
  uint last = 0, word = in[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint bits = word & 7;
  if (bits) {
    uint stride = popcount(bits);
    for (uint i = 0; i < 19; i += stride)
      last = i;
  }
  uchar any = 0;
  for (long i = gid * chunk; i < 1; i++)
    any = 1;
  out[gid] = last + any;
}
