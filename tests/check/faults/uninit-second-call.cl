// weir-barriers 1
// rule: What a function's last call left in its array does not count.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

int last(int count) {
  int values[4];
  for (int i = 0; i < count; i++)
    values[i] = i;
  return values[FAULTY ? 3 : count - 1]; // uninit: reads private values[3]
}

kernel void test(global int *out) {
  int gid = get_global_id(0);
  out[gid] = 0;
  for (int count = 4; count > 2; count--)
    out[gid] += last(count);
}
