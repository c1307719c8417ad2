// weir-barriers 1
// rule: A helper rounds up to a multiple of zero.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

uint round_up(uint value, uint multiple) {
  return (value + multiple - 1) / multiple * multiple; // arithmetic: divides by zero
}

kernel void test(global int *out) {
  int gid = get_global_id(0);
  out[gid] = round_up(gid, get_group_id(0) + !FAULTY);
}
