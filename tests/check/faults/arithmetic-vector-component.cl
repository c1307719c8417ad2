// weir-barriers 1
// rule: Only the components of a quotient that are used need a divisor.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  int4 shares = (int4)gid / vload4(0, in); // arithmetic: divides by zero
  out[gid] = FAULTY ? shares.x : shares.y;
}
