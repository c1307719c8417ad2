// weir-barriers 1
// rule: An unset value is added atomically.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  int count;
  if (lid || !FAULTY)
    count = 1;
  atomic_add(out, count); // uninit: reads private count
}
