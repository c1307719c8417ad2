// weir-barriers 1
// rule: A function returns early, and leaves its result unset.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

void halve(int value, int *result) {
  if (FAULTY && value % 2)
    return;
  *result = value / 2;
}

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int half_of;
  halve(gid, &half_of);
  out[gid] = half_of; // uninit: reads private half_of
}
