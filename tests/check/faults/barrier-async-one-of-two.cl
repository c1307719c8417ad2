// weir-barriers 1
// rule: A wait counts one event of two.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tiles[2][16];
  event_t copied[2];
  copied[0] = async_work_group_copy(tiles[0], in, 16, 0);
  copied[1] = async_work_group_copy(tiles[1], in + 16, 16, 0); // barrier: never waited for
  wait_group_events(2 - FAULTY, copied);
  out[gid] = tiles[0][lid];
}
