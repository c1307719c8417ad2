// weir-barriers 1
// rule: A tile is read before the copy into it has been waited for.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[16] 100..115

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy(tile, in, 16, 0);
  if (!FAULTY)
    wait_group_events(1, &copied);
  out[gid] = tile[15 - lid]; // race: reads local tile[
  if (FAULTY)
    wait_group_events(1, &copied);
}
