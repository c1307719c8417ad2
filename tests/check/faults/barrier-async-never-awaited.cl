// weir-barriers 1
// rule: A kernel ends while its copy is under way.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  tile[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy(out + gid - lid, tile, 16, 0); // barrier: never waited for
  if (!FAULTY)
    wait_group_events(1, &copied);
}
