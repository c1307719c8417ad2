// weir-barriers 1
// rule: A test lets one work-item too many write.
// global: 32
// local: 16
// buffer: int[30]
// expect: _*30

kernel void test(global int *out) {
  int gid = get_global_id(0);
  if (gid < 30 + FAULTY)
    out[gid] = gid; // bounds: work-item 14 of group 1 writes global out[30], past the end of its 30
}
