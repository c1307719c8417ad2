// weir-barriers 1
// rule: An unset divisor is the fault, and not the division.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int count;
  if (!FAULTY)
    count = 2;
  int twice = 2 * count; // uninit: reads private count
  out[gid] = gid / twice;
}
