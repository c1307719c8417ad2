// weir-barriers 1
// rule: A mean is taken of no values.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int count = lid;
  int mean = 100 / count; // arithmetic: work-item 0 of group 0 divides by zero
  if (FAULTY || count)
    out[gid] = mean; // note: stores
}
