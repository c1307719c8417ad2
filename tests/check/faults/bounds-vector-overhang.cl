// weir-barriers 1
// rule: A vector starts inside a buffer and ends outside.
// global: 32
// local: 16
// buffer: int[30]
// expect: _*30

kernel void test(global int *out) {
  int gid = get_global_id(0);
  if (gid < 7 + FAULTY)
    ((global int4 *)out)[gid] = gid; // bounds: 16 bytes at byte 112 of only 120
}
