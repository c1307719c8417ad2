// weir-barriers 1
// rule: The next tile is fetched while this one may still be read.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  event_t copied = async_work_group_copy(tile, in, 16, 0);
  wait_group_events(1, &copied);
  out[gid] = tile[lid];
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  copied = async_work_group_copy(tile, in + 16, 16, 0); // race: writes local tile[
  wait_group_events(1, &copied);
}
