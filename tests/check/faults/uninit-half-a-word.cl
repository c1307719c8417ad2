// weir-barriers 1
// rule: Only some bytes of a word have been written.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local short halves[32];
  halves[2 * lid] = lid;
  if (!FAULTY)
    halves[2 * lid + 1] = 0;
  out[gid] = ((local int *)halves)[lid]; // uninit: reads local halves[
}
