// weir-barriers 1
// rule: A field that was never set is passed on and used.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

struct range {
  char first;
  int count;
};

int end_of(struct range range) {
  int first = range.first;
  return first + range.count; // uninit: reads private range
}

kernel void test(global int *out) {
  int gid = get_global_id(0);
  struct range range;
  range.first = gid;
  if (!FAULTY)
    range.count = 2;
  out[gid] = end_of(range);
}
