// weir-barriers 1
// rule: The middle one of three indices is too large.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int cube[3][2][2] = {0};
  out[gid] = cube[0][lid % (2 + FAULTY)][1]; // bounds: index 2 of an inner array of 2
}
