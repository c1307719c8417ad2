// weir-barriers 1
// rule: Only the components that are used need to have been written.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local float3 points[16];
  points[lid].xy = (float2)(lid, 1);
  out[gid] = FAULTY ? points[lid].z : points[lid].y; // uninit: reads local points[
}
