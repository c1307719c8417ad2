// weir-barriers 1
// rule: Each work-item gives a copy an address of its own.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  int first = FAULTY ? gid : gid - lid;
  event_t copied = async_work_group_copy(tile, in + first, 16, 0); // barrier: different arguments
  wait_group_events(1, &copied);
  out[gid] = tile[lid];
}
