// weir-barriers 1
// rule: A selection may pass over an unset value, but not take it.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int spare;
  out[gid] = select(gid, spare, FAULTY && lid == 3); // uninit: work-item 3 of group 0 reads private
}
