// weir-barriers 1
// rule: A stack runs over into the field after it.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  struct {
    int items[4], limit;
  } stack = {.limit = 4};
  for (int i = 0; i < 4 + FAULTY; i++)
    stack.items[i] = gid; // bounds: index 4 of an inner array of 4
  out[gid] = stack.limit;
}
