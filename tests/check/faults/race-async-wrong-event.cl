// weir-barriers 1
// rule: Double buffering waits for the other buffer's copy.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tiles[2][16];
  event_t copied[2];
  for (int i = 0; i < 2; i++)
    copied[i] = async_work_group_copy(tiles[i], in + 16 * i, 16, 0);
  wait_group_events(1, &copied[FAULTY]);
  out[gid] = tiles[0][lid]; // race: reads local tiles[0][
  wait_group_events(1, &copied[!FAULTY]);
}
