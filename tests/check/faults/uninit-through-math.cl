// weir-barriers 1
// rule: A math function may have an idle component, but not one that is used.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  float4 angles;
  angles.xyz = gid;
  float4 waves = pow(sin(angles), 2);   // uninit: reads private angles
  out[gid] = FAULTY ? waves.w : waves.z; // note: stores
}
