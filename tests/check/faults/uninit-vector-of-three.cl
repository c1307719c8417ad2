// weir-barriers 1
// rule: A vector of three needs three components, and no fourth.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int3 point;
  point.xy = (int2)(gid, 1);
  if (!FAULTY)
    point.z = 2;
  if (gid < 8)
    ((global int3 *)out)[gid] = point * 2; // uninit: reads private point
}
