// weir-barriers 1
// rule: A function reads before the private array that it is given.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

int before(int *at) {
  return at[-1]; // bounds: reads private values[-1]
}

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int values[3] = {gid, 1, 2};
  out[gid] = before(values + gid % 2 + !FAULTY);
}
