// weir-barriers 1
// rule: A copy starts with no barrier after the writes to its source.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = gid; // note: with no barrier
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy(out + gid - lid, tile, 16, 0); // race: reads local tile[
  wait_group_events(1, &copied);
}
