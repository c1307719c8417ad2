// weir-barriers 1
// rule: A row that skips a loop does not divide by its step, which is 0, to count the trips.
// global: 4 2
// local: 4 2
// buffer: uint[8]
// expect: 0*4 9*4

kernel void test(global uint *out) {
  uint bits = get_global_id(1), last = 0;
  if (bits) {
    uint stride = popcount(bits);
    for (uint i = 0; i < 9; i += stride)
      last = 1 + i;
  }
  out[get_global_id(1) * 4 + get_global_id(0)] = last;
}
