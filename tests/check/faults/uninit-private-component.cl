// weir-barriers 1
// rule: A vector is stored with a component that was never set.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int4 point;
  point.xy = (int2)(gid, 1);
  point.z = 2;
  if (!FAULTY)
    point.w = 0;
  if (gid < 8)
    ((global int4 *)out)[gid] = point; // uninit: reads private point
}
