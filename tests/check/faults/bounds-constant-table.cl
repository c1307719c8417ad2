// weir-barriers 1
// rule: A constant table is read past its end.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

constant int weights[3] = {1, 2, 1};

kernel void test(global int *out) {
  int gid = get_global_id(0);
  out[gid] = weights[gid % (3 + FAULTY)]; // bounds: reads constant weights[3]
}
