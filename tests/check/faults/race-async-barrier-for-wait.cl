// weir-barriers 1
// rule: A barrier does not wait for an async copy.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  event_t copied = async_work_group_copy(tile, in, 16, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (FAULTY)
    out[gid] = tile[15 - lid]; // race: reads local tile[
  wait_group_events(1, &copied);
}
