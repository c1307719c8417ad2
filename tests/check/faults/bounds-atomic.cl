// weir-barriers 1
// rule: An atomic update misses its table.
// global: 32
// local: 16
// buffer: int[8]
// expect: _*8

kernel void test(global int *out) {
  int gid = get_global_id(0);
  atomic_inc(&out[gid % (8 + FAULTY)]); // bounds: atomically updates global out[8]
}
