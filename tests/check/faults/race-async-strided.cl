// weir-barriers 1
// rule: A strided copy owns its elements, and not the gaps between them.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  global int *own = out + gid - lid;
  event_t copied = async_work_group_strided_copy(own, tile, 8, 2, 0);
  if (lid < 8)
    own[2 * lid + !FAULTY] = -1; // race: writes global out[
  wait_group_events(1, &copied);
}
